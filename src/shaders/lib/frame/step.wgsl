// What changes from one dispatch to the next.

#include "render/layout/step.h"

@bind var<uniform> current: Step;
