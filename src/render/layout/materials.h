/* The materials buffer: the albedo table, then rows of 16 bytes that hold a MaterialRecord for each
 * material, and then a MapRecord for each of their maps. */
#ifndef PEN_RENDER_LAYOUT_MATERIALS_H
#define PEN_RENDER_LAYOUT_MATERIALS_H

#include "render/layout/types.h"

/* Keeps the peak of a mirror's highlight finite. */
#define LEAST_ALPHA 0.001f
#define SMOOTH_ALPHA 0.003f /* up to this, glass does not blur */
#define LEAST_SHEEN_ALPHA 0.01f

#define ALBEDO_TABLE_SIZE 32u /* entries a side */

/* How much light a lobe reflects in all. */
typedef struct Albedos {
    float ggx;         /* with a Fresnel term of 1 */
    float ggx_grazing; /* with a Fresnel term of (1 - V.H)^5 */
    float ggx_mean;    /* `ggx` over all view angles, cosine-weighted */
    float sheen;
} pen_albedos;

#define MATERIAL_ROWS 11u

typedef struct MaterialRecord {
    uint32_t shading, alpha_mode;
    uint32_t map_slots; /* a bit for each PEN_MAP_* that it has */
    uint32_t first_map; /* a row */
    wgsl_vec3f base_color;
    float opacity;
    wgsl_vec3f emissive;
    float alpha_cutoff;
    wgsl_vec3f specular; /* reflectance at normal incidence, or Blinn-Phong's colour */
    float specular_weight;
    float metallic, roughness, ior;
    uint32_t conserves_energy;
    wgsl_vec3f absorption; /* per unit of length */
    float transmission;
    wgsl_vec3f sheen_color;
    float sheen_roughness;
    float clearcoat, clearcoat_roughness, anisotropy, anisotropy_rotation;
    float iridescence, film_ior;
    wgsl_vec2f film_thickness; /* the least and the greatest */
    wgsl_vec3f diffuse_transmission_color;
    float diffuse_transmission;
    float shininess;
    uint32_t solid; /* the mesh encloses a volume */
} pen_material_record;

#define MAP_ROWS 2u

typedef struct MapRecord {
    wgsl_vec3f u_from_uv;
    uint32_t source; /* from the lowest: 9 bits of sampling, 2 of UV set, then the texture */
    wgsl_vec3f v_from_uv;
    float strength;
} pen_map_record;

/* The table of the atlas's levels has this many texels for each texture, and in a row. */
#define ATLAS_LEVELS 16u
#define ATLAS_TABLE_WIDTH 1024u

#endif
