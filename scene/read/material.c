/* Reads a cloth's material, and holds the presets. */
#include "base/text/text.h"
#include "scene/read/reader.h"

typedef struct Preset {
    const char *name;
    Material material; /* without `shear`, that of an isotropic sheet */
} Preset;

/* The first is the default. docs/fabrics.md says which values are measured, and by whom. */
static const Preset PRESETS[] = {
    {"cotton",
     {.density = 0.187,
      .stretch = {500, 500},
      .poisson = 0.3,
      .bend = {1e-5, 1e-5},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.4}},
    {"silk",
     {.density = 0.07,
      .stretch = {500, 350},
      .shear = 5,
      .poisson = 0.3,
      .bend = {0.6e-6, 0.4e-6},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.25}},
    {"jersey",
     {.density = 0.193,
      .stretch = {150, 80},
      .shear = 30,
      .poisson = 0.3,
      .bend = {1.6e-6, 4.3e-6},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.5}},
    {"wool",
     {.density = 0.251,
      .stretch = {1000, 700},
      .shear = 60,
      .poisson = 0.3,
      .bend = {30e-6, 22e-6},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.4}},
    {"denim",
     {.density = 0.398,
      .stretch = {2000, 1500},
      .shear = 210,
      .poisson = 0.3,
      .bend = {98e-6, 115e-6},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.5}},
    {"leather",
     {.density = 0.6,
      .stretch = {4000, 4000},
      .shear = 1400,
      .poisson = 0.4,
      .bend = {300e-6, 300e-6},
      .damping = 0.001,
      .thickness = 0.002,
      .friction = 0.6}},
};

static const Range DENSITY_RANGE = {1e-6, 1e6, " kg/m^2"};
static const Range STIFFNESS_RANGE = {1e-7, 1e12, " N/m"};
/* At 1 or -1 a sheet is infinitely stiff against some strain. */
static const Range POISSON_RANGE = {-0.99, 0.99, NULL};
static const Range BEND_RANGE = {0, 1e9, " N m"};
static const Range RIPPLE_RANGE = {0, 1000, NULL};

static Status find_preset(const Field *field, const char *name, Material *material)
{
    for (int preset = 0; preset < ARRAY_LENGTH(PRESETS); preset++) {
        if (text_equal_in_any_case(PRESETS[preset].name, name)) {
            *material = PRESETS[preset].material;
            return STATUS_OK;
        }
    }
    Error names = {""};
    for (int preset = ARRAY_LENGTH(PRESETS) - 1; preset >= 0; preset--) {
        error_prefix(&names, "%s%s", preset ? ", " : "", PRESETS[preset].name);
    }
    return FIELD_FAIL(field, "\"%s\" is not a preset; use one of %s, or give numbers", name,
                      names.message);
}

json_t *material_presets_json(void)
{
    json_t *presets = json_object();
    for (int preset = 0; preset < ARRAY_LENGTH(PRESETS); preset++) {
        Document document = {0};
        Error unused;
        Material material;
        const char *name = PRESETS[preset].name;
        Field cloth = field_root(&document, json_pack("{ss}", "material", name), &unused);
        bool is_put = cloth.value && read_material(&cloth, &material) == STATUS_OK &&
                      json_object_set(presets, name, json_object_get(cloth.value, "material")) == 0;
        json_decref(cloth.value);
        if (!is_put) {
            json_decref(presets);
            return NULL;
        }
    }
    return presets;
}

static Status read_preset(Field *object, Material *material)
{
    if (json_is_string(object->value)) {
        TRY(find_preset(object, json_string_value(object->value), material));
        return field_settle(object, json_object());
    }
    TRY(field_object(object, NAMES("preset", "density", "stretch", "shear", "poisson", "bend",
                                   "damping", "ripple_damping", "thickness", "friction",
                                   "strain_limit", "tear_strain")));
    const char *name = PRESETS[0].name;
    Field preset = field_member(object, "preset");
    TRY(field_text(object, "preset", &name));
    TRY(find_preset(&preset, name, material));
    /* Its numbers are written in its place, so a stored scene outlasts a change to a preset. */
    (void)json_object_del(object->value, "preset");
    return STATUS_OK;
}

Status read_material(const Field *cloth, Material *material)
{
    Field object = field_member(cloth, "material");
    TRY(read_preset(&object, material));
    TRY(field_number(&object, "density", DENSITY_RANGE, &material->density));
    TRY(field_numbers(&object, "stretch", STIFFNESS_RANGE, 2, material->stretch));
    TRY(field_number(&object, "poisson", POISSON_RANGE, &material->poisson));
    if (material->shear == 0) {
        double stretch = sqrt(material->stretch[0] * material->stretch[1]);
        material->shear = stretch / (2 * (1 + material->poisson));
    }
    TRY(field_number(&object, "shear", STIFFNESS_RANGE, &material->shear));
    TRY(field_numbers(&object, "bend", BEND_RANGE, 2, material->bend));
    TRY(field_number(&object, "damping", DAMPING_RANGE, &material->damping));
    material->ripple_damping = 1;
    TRY(field_number(&object, "ripple_damping", RIPPLE_RANGE, &material->ripple_damping));
    TRY(field_number(&object, "thickness", THICKNESS_RANGE, &material->thickness));
    TRY(field_number(&object, "friction", FRICTION_RANGE, &material->friction));
    TRY(field_number(&object, "tear_strain", STRAIN_RANGE, &material->tear_strain));
    return field_number(&object, "strain_limit", STRAIN_RANGE, &material->strain_limit);
}
