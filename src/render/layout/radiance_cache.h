/* The radiance cache's buffer: a hash table of cells, and after it one deposit for each pixel. */
#ifndef PEN_RENDER_LAYOUT_RADIANCE_CACHE_H
#define PEN_RENDER_LAYOUT_RADIANCE_CACHE_H

/* A slot is two rows. The first has the low words of the sums of red, green and blue, and the claim
 * of the cell that owns it; the second has their high words, and how many deposits they hold. */
#define CACHE_SLOTS 262144u
/* A deposit is a row: the radiance that a path found, and its cell's key, or 0 for none. */
#define CACHE_FIRST_DEPOSIT (2u * CACHE_SLOTS)

/* Sums are integers, so that they do not depend on the order of the deposits. */
#define CACHE_STEPS_PER_NIT 16777216.0
#define CACHE_MOST_NITS 4194304.0
/* In a slot's count: a deposit was too bright for it. */
#define CACHE_OVERFLOWED 0x80000000u
/* The part of a claim that tells cells apart. Above it, earlier samples have greater numbers. */
#define CACHE_CHECKSUM 0xffffffu

#endif
