/* No hierarchy can part surfaces that lie in one place: a ray through them must test them all. */
#ifndef PEN_IMPORT_OVERDRAW_H
#define PEN_IMPORT_OVERDRAW_H

#include "import/import.h"

/* Gives PEN_ERROR_LIMIT if a ray through the model would meet too many surfaces. */
pen_result pen_check_overdraw(pen_import *import, pen_model_id id);

#endif
