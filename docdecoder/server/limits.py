"""How much the server takes on. docs/guide/serving.md lists these."""

TEXT_BODY_BYTES = 128 << 10  # as DeepL has it
TEXTS = 50
SHORT_TEXT = 20_000  # characters; a longer one waits with the files
CONTEXT_CHARACTERS = 4000  # the end of a longer context counts
FILE_BODY_BYTES = 32 << 20
FILE_CHARACTERS = 1_000_000  # of text to translate
WAITING = 32  # in each queue
KEPT_JOBS = 200
KEPT_BYTES = 512 << 20
GLOSSARIES = 1000
GLOSSARY_ENTRIES = 50_000
