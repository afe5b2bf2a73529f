from mrdm.kernel.alphabet cimport Alphabet
from mrdm.kernel.buffers cimport Buffer
from mrdm.kernel.linking cimport Linker
from mrdm.kernel.shelf cimport Shelf
