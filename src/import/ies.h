/* Photometric files in the IES LM-63 format, of 1986 to 2019. */
#ifndef PEN_IMPORT_IES_H
#define PEN_IMPORT_IES_H

#include "scene/light_profile.h"

enum { PEN_IES_MOST_ANGLES = 10000 }; /* vertical, and horizontal */

/* Gives PEN_ERROR_BAD_FILE or _LIMIT, with the line in the message but not the file. *warning is
 * NULL, or a static text about something that is not applied. */
pen_result pen_ies_read(const uint8_t *bytes, size_t size, pen_profile *profile,
                        const char **warning);

#endif
