from mrdm.runtime.buffers cimport Buffer
from mrdm.syntax.lexicon cimport Lexicon
