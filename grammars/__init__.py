"""The lark grammars."""
