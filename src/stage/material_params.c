#include "light_spec.h"

#define FIELD(field) PARAM_FIELD(pen_material_desc, field)
#define UNIT(field) FIELD(field), .max = 1, .step = 0.01
#define AMOUNT(field) FIELD(field), .max = FLT_MAX, .step = 0.01

static const param rows[] = {
    {"shading", PARAM_CHOICE, FIELD(shading), .group = "Surface",
     .choices = PARAM_CHOICES("ggx", "blinn-phong", "unlit", "ggx-textbook", "specular-glossiness"),
     .help = "The lighting model"},
    {"base-color", PARAM_COLOR, AMOUNT(base_color), .help = "Linear colour"},
    {"metallic", PARAM_FLOAT, UNIT(metallic), .help = "0 is a dielectric, 1 a metal"},
    {"roughness", PARAM_FLOAT, UNIT(roughness), .help = "How blurred reflections are"},
    {"shininess", PARAM_FLOAT, AMOUNT(shininess), .help = "Blinn-Phong's exponent"},
    {"emissive", PARAM_COLOR, AMOUNT(emissive), .help = "Scene-linear radiance"},
    {"specular-color", PARAM_COLOR, AMOUNT(specular_color), .help = "The colour of highlights"},
    {"specular-weight", PARAM_FLOAT, UNIT(specular_weight), .help = "The strength of highlights"},
    {"custom-specular", PARAM_SWITCH, FIELD(flags), .bit = PEN_MATERIAL_CUSTOM_SPECULAR,
     .help = "Whether GGX applies the specular colour and weight"},
    {"ior", PARAM_FLOAT, AMOUNT(ior), .help = "The index of refraction; 0 means 1.5"},
    {"conserve-energy", PARAM_SWITCH, FIELD(flags), .bit = PEN_MATERIAL_CONSERVE_ENERGY,
     .help = "Whether GGX compensates for multiple scattering, and Blinn-Phong divides by pi"},
    {"double-sided", PARAM_SWITCH, FIELD(flags), .bit = PEN_MATERIAL_DOUBLE_SIDED,
     .help = "Whether back faces are drawn"},

    {"alpha-mode", PARAM_CHOICE, FIELD(alpha_mode), .group = "Transparency",
     .choices = PARAM_CHOICES("opaque", "mask", "blend"), .help = "How opacity is used"},
    {"opacity", PARAM_FLOAT, UNIT(opacity), .help = "Unused by the alpha mode opaque"},
    {"alpha-cutoff", PARAM_FLOAT, AMOUNT(alpha_cutoff),
     .help = "A mask keeps what is at least this opaque"},
    {"transmission", PARAM_FLOAT, UNIT(transmission), .help = "How much light passes, as in glass"},
    {"thickness", PARAM_FLOAT, AMOUNT(thickness), .help = "0 is a thin wall; more is a volume"},
    {"attenuation-color", PARAM_COLOR, UNIT(attenuation_color),
     .help = "What white becomes after the attenuation distance"},
    {"attenuation-distance", PARAM_FLOAT, AMOUNT(attenuation_distance),
     .help = "In world units; 0 means no absorption"},
    {"diffuse-transmission", PARAM_FLOAT, UNIT(diffuse_transmission),
     .help = "How much light is scattered through, as in paper"},
    {"diffuse-transmission-color", PARAM_COLOR, UNIT(diffuse_transmission_color),
     .help = "The colour of that light"},

    {"clearcoat", PARAM_FLOAT, UNIT(clearcoat), .group = "Layers",
     .help = "The strength of a varnish"},
    {"clearcoat-roughness", PARAM_FLOAT, UNIT(clearcoat_roughness), .help = "Of the varnish"},
    {"sheen-color", PARAM_COLOR, UNIT(sheen_color), .help = "The glow of cloth at grazing angles"},
    {"sheen-roughness", PARAM_FLOAT, UNIT(sheen_roughness), .help = "How far the sheen spreads"},
    {"iridescence", PARAM_FLOAT, UNIT(iridescence), .help = "The strength of a thin film"},
    {"iridescence-ior", PARAM_FLOAT, AMOUNT(iridescence_ior),
     .help = "The film's index of refraction; 0 means 1.3"},
    {"iridescence-thickness", PARAM_FLOAT, AMOUNT(iridescence_thickness), .placeholder = "MIN,MAX",
     .help = "The film's least and greatest thickness, in nanometres"},
    {"anisotropy", PARAM_FLOAT, UNIT(anisotropy), .help = "How far highlights are stretched"},
    {"anisotropy-rotation", PARAM_FLOAT, FIELD(anisotropy_rotation), .flags = PARAM_DEGREES,
     .step = 1, .help = "The direction of the stretch"},
};

const param_table material_params = PARAM_TABLE("material key", rows);
