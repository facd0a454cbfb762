/* Names in model files, which are UTF-8 or, from older Windows programs, Latin-1. */
#ifndef PEN_IMPORT_TEXT_H
#define PEN_IMPORT_TEXT_H

/* Writes the name as UTF-8; `out` has room for twice its length, and one. */
void pen_text_to_utf8(char *out, const char *name);

/* Writes a form that is the same for names that differ only in encoding, in the case of Latin,
 * Greek or Cyrillic letters, or in whether Western accents are composed, as they are not on macOS.
 * `out` has room for three times the name's length, and one. */
void pen_text_fold(char *out, const char *name);

#endif
