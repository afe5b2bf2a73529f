from .errors import LimitError as LimitError
from .errors import MrdmError as MrdmError
from .errors import MrdmWarning as MrdmWarning
from .errors import SourceError as SourceError
