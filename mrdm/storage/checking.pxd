from mrdm.queries.alphabet cimport Alphabet
from mrdm.runtime.buffers cimport Buffer
from mrdm.queries.linking cimport Linker
from mrdm.queries.flat cimport FlatQueries
