from mrdm.runtime.buffers cimport Buffer
from mrdm.runtime.lexicon cimport Lexicon
