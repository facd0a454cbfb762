// Where a cell of the radiance cache is kept.

#include "lib/maths/maths.wgsl"
#include "render/layout/radiance_cache.h"

fn cache_row(key: u32) -> u32 {
    return 2u * (hash(key) % CACHE_SLOTS);
}

fn owns_slot(key: u32, claim: u32) -> bool {
    return ((key ^ claim) & CACHE_CHECKSUM) == 0u;
}
