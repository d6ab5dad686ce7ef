/* Stretch: a constant-strain triangle in orthotropic plane stress.
 * Bending: normals at the middles of edges, with one free angle for each edge (Morley 1971;
 * Grinspun, Gingold, Reisman and Zorin 2006). */
#include "cloth/elements/shell.h"

#include "model/objects/regions.h"

/* The barrier starts this far below `strain_limit`, or by this share of it if that is less. */
static const double WIDEST_LIMIT_BAND = 0.005;
static const double LIMIT_BAND_SHARE = 0.2;
/* There it is this many times as stiff as the fabric, and at least this many m^2/s^2 times its
 * density, so that the limpest fabric bears its weight well inside the band. */
static const double LIMIT_STIFFENING = 12;
static const double LIMIT_STIFFNESS_PER_DENSITY = 1e3;

/* A whip's crack sends energy down to ever finer ripples, which no mesh can follow: they crumple
 * it. As von Neumann and Richtmyer 1950 do for shocks, a viscosity that grows with the
 * square of curvature's rate takes that energy out at the finest span that sizing resolves. Its
 * moment goes with the fifth power of that span, so slow or broad folds do not feel it. */
static const double RIPPLE_STRENGTH = 20;
static const double LONGEST_RIPPLE_SPAN = 0.02; /* m */
static const double RIPPLE_SPAN_SHARE = 0.03;   /* of the cloth's size, at most */

/* Of a face's own moment of inertia. That already stops a small face from turning, and more would
 * lose its mass in the rounding of the matrix. */
static const double MOST_RIPPLE_INERTIAS = 3e4;

/* Bending's Hessian is a bound, so it adds false inertia to a step that is long for a fold's own
 * vibration. A flap of this span, in metres, may swing by this phase in a step. */
static const double FOLD_SPAN = 0.1;
static const double FOLD_PHASE = 0.12;
/* A cantilever's lowest frequency, over sqrt(bend / density) / span^2. */
static const double CANTILEVER_FREQUENCY = 3.516;

/* m/s: half of the error that a solve may leave. Each remesh and each new contact stirs up so much,
 * and steps that followed it would never grow. */
static const double RIPPLING = 0.025;

static double longest_step_of(const Material *material)
{
    double bend = larger(material->bend[0], material->bend[1]);
    double length =
        FOLD_PHASE * square(FOLD_SPAN) / (CANTILEVER_FREQUENCY * sqrt(bend / material->density));
    /* Damping stiffens a step by 1 + damping / length. */
    return hypot(length, material->damping / 2) - material->damping / 2;
}

void shell_set_vibration(const Cloth *cloth, PackedObject *object)
{
    object->wave_speed = 0;
    /* Its ripples are of every frequency, so no length would follow them all. */
    object->shortest_step = INFINITY;
    object->longest_step = INFINITY;
    object->rippling = RIPPLING;
    for (int index = 0; index < cloth_material_count(cloth); index++) {
        const Material *material = cloth_material(cloth, index);
        double stretch = larger(material->stretch[0], material->stretch[1]);
        object->wave_speed = larger(object->wave_speed, sqrt(stretch / material->density));
        object->longest_step = smaller(object->longest_step, longest_step_of(material));
    }
}

/* A rest triangle laid flat, with warp along x. */
typedef struct Chart {
    Vec2 sides[3];
    Vec3 normal;
    double area;
    bool has_warp;
} Chart;

/* A gather's pleats are finer than any mesh, so they are taken out of the face at its seam. */
static void take_up(Chart *chart, int gathered_side, double share)
{
    Vec2 along = chart->sides[gathered_side];
    for (int side = 0; side < 3; side++) {
        double part = vec2_dot(chart->sides[side], along) / vec2_dot(along, along);
        chart->sides[side] = vec2_sub(chart->sides[side], vec2_scale(along, share * part));
    }
    chart->area *= 1 - share;
}

static void lay_flat(const PackedFace *face, Chart *chart)
{
    Vec3 first = packed_rest(face, 1);
    Vec3 second = packed_rest(face, 2);
    Vec3 cross = vec3_cross(first, second);
    double size = vec3_length(cross);
    Vec3 weft = vec3_cross(cross, widened(face->warp));
    chart->has_warp = vec3_length_squared(weft) > 1e-12 * square(size);
    chart->normal = vec3_unit(cross);
    chart->area = size / 2;
    weft = vec3_unit(chart->has_warp ? weft : first);
    Vec3 warp = vec3_cross(weft, chart->normal);
    chart->sides[0] = vec2(vec3_dot(first, warp), vec3_dot(first, weft));
    chart->sides[2] = vec2(-vec3_dot(second, warp), -vec3_dot(second, weft));
    chart->sides[1] = vec2_scale(vec2_add(chart->sides[0], chart->sides[2]), -1);
    for (int side = 0; side < 3; side++) {
        if (face->gathered[side] > 0) {
            take_up(chart, side, face->gathered[side] / (UINT16_MAX + 1.0));
        }
    }
}

/* With no direction to follow, a fabric is the same all round. */
static Material without_grain(Material material)
{
    double stretch = (material.stretch[0] + material.stretch[1]) / 2;
    double bend = (material.bend[0] + material.bend[1]) / 2;
    material.stretch[0] = material.stretch[1] = stretch;
    material.bend[0] = material.bend[1] = bend;
    material.shear = stretch / (2 * (1 + material.poisson));
    return material;
}

static double green_strain(double strain)
{
    return strain + square(strain) / 2;
}

static void fill_membrane(const Chart *chart, const ShellFabric *fabric, float *fields)
{
    const Material *material = &fabric->material;
    for (int corner = 1; corner < 3; corner++) {
        Vec2 opposite = vec2_scale(chart->sides[(corner + 1) % 3], 1 / (2 * chart->area));
        fields[MEMBRANE_GRADIENTS + 2 * corner - 2] = (float)-opposite.y;
        fields[MEMBRANE_GRADIENTS + 2 * corner - 1] = (float)opposite.x;
    }
    double scale = chart->area / (1 - square(material->poisson));
    double mean = fabric->mean_stretch;
    fields[MEMBRANE_WARP] = (float)(scale * material->stretch[0]);
    fields[MEMBRANE_WEFT] = (float)(scale * material->stretch[1]);
    fields[MEMBRANE_CROSS] = (float)(scale * material->poisson * mean);
    fields[MEMBRANE_SHEAR] = (float)(chart->area * material->shear);
    double limiting =
        larger(LIMIT_STIFFENING * mean, LIMIT_STIFFNESS_PER_DENSITY * material->density);
    double limit = material->strain_limit;
    double onset = green_strain(limit - smaller(WIDEST_LIMIT_BAND, LIMIT_BAND_SHARE * limit));
    fields[MEMBRANE_LIMIT_ONSET] = (float)onset;
    fields[MEMBRANE_LIMIT_BAND] = (float)(green_strain(limit) - onset);
    fields[MEMBRANE_LIMIT_STIFFNESS] = limit > 0 ? (float)(chart->area * limiting) : 0;
    fields[MEMBRANE_DAMPING] = (float)material->damping;
}

/* Curvature is the sum over sides of tilt times length over area, across that side. */
static Plate plate_of(const Chart *chart, Vec2 rigidity)
{
    Vec2 across[3];
    double inverses[3]; /* of the lengths */
#pragma GCC unroll 3
    for (int side = 0; side < 3; side++) {
        Vec2 along = chart->sides[side];
        across[side] = vec2(along.y * rigidity.x, -along.x * rigidity.y);
        inverses[side] = 1 / vec2_length(along);
    }
    Plate plate = {.normal = chart->normal, .area = (float)chart->area};
    double scale = 1 / chart->area;
#pragma GCC unroll 3
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        double own = square(vec2_dot(across[side], across[side]) * inverses[side]) * scale;
        double between = square(vec2_dot(across[side], across[next])) * scale;
        plate.own[side] = (float)own;
        plate.next[side] = (float)(between * inverses[side] * inverses[next]);
        /* Gershgorin's bound, after scaling each tilt by its side's length. */
        plate.bound[side] += (float)(own + between * square(inverses[next]));
        plate.bound[next] += (float)(between * square(inverses[side]));
    }
    return plate;
}

static double ripple_damping_of(const Cloth *cloth, const Material *material)
{
    double size = sqrt(reference_rest_area(cloth->reference));
    double edge = smaller(cloth->remesh.min_edge, cloth_finest_edge(cloth));
    double span = smaller(2 * edge, smaller(LONGEST_RIPPLE_SPAN, RIPPLE_SPAN_SHARE * size));
    return RIPPLE_STRENGTH * material->ripple_damping * material->density * square(square(span)) *
           span;
}

static ShellFabric fabric_for(const Cloth *cloth, const Material *source, bool has_warp)
{
    Material material = has_warp ? *source : without_grain(*source);
    return (ShellFabric){
        .source = source,
        .has_warp = has_warp,
        .material = material,
        .mean_stretch = sqrt(material.stretch[0] * material.stretch[1]),
        .rigidity = {sqrt(sqrt(material.bend[0])), sqrt(sqrt(material.bend[1]))},
        .ripple_damping = ripple_damping_of(cloth, &material),
        .is_shrunk = material_shrinks(&material),
    };
}

Plate shell_measure(const Packed *packed, const Model *model, int face, ShellFabric *last,
                    float membrane[MEMBRANE_FIELDS])
{
    const PackedFace *own = &packed->faces.items[face];
    Chart chart;
    lay_flat(own, &chart);
    const Material *material = packed_material(packed, model, face);
    if (material != last->source || chart.has_warp != last->has_warp) {
        *last = fabric_for(&model->cloths.items[own->cloth], material, chart.has_warp);
    }
    fill_membrane(&chart, last, membrane);
    Plate plate = plate_of(&chart, last->rigidity);
    plate.density = (float)material->density;
    plate.ripple_damping = (float)last->ripple_damping;
    plate.is_shrunk = last->is_shrunk;
    const uint8_t *fixed = packed->fixed.items;
    plate.clamped = fixed[own->nodes[0]] && fixed[own->nodes[1]] && fixed[own->nodes[2]];
    return plate;
}

/* The edge's angle is spread over the mean height of its faces. Each of the two adds half of the
 * edge's Hessian, which is positive definite only if they agree. */
static double ripple_damping_at(const Plate *plate, const Plate *other, double length)
{
    double height = (plate->area + other->area) / length;
    double lowest = 2 * smaller(plate->area, other->area) / length;
    double density = ((double)plate->density + other->density) / 2;
    double strength = ((double)plate->ripple_damping + other->ripple_damping) / 2;
    double inertia = density * lowest * length * square(lowest) / 2;
    return smaller(strength * length / square(height), MOST_RIPPLE_INERTIAS * inertia);
}

static Vec3 rest_side(const PackedFace *face, int side)
{
    return vec3_sub(packed_rest(face, (side + 1) % 3), packed_rest(face, side));
}

typedef struct Joint {
    double share, give, hinge;
} Joint;

/* The two faces act as springs in series. Sharing the angle as such springs would leaves the free
 * angle and the nodes uncoupled in the bound, so each can be solved for on its own. */
static Joint joint_between(const Plate *plate, int side, const Plate *other, int other_side)
{
    double own = plate->bound[side];
    double across = other ? other->bound[other_side] : 0;
    if (own + across <= 0) {
        return (Joint){0};
    }
    if (!other) {
        return (Joint){.give = 1 / own};
    }
    if (plate->clamped) {
        return (Joint){.hinge = other->clamped ? 0 : across};
    }
    if (other->clamped) {
        return (Joint){.share = 1, .hinge = own};
    }
    double give = 1 / (own + across);
    return (Joint){across * give, give, own * across * give};
}

void shell_join(const Packed *packed, const Plate *plates, int face, float bending[BENDING_FIELDS])
{
    const PackedFace *own = &packed->faces.items[face];
    const Plate *plate = &plates[face];
    for (int side = 0; side < 3; side++) {
        int across = own->across[side];
        const Plate *other = across == NO_SIDE ? NULL : &plates[across / 3];
        Joint joint = joint_between(plate, side, other, across % 3);
        Vec3 along = rest_side(own, side);
        double length = vec3_length(along);
        Vec2 rest = vec2(1, 0);
        if (other && !(own->flat_sides >> side & 1)) {
            Vec3 axis = vec3_cross(plate->normal, other->normal);
            double sine = vec3_dot(axis, along) / length;
            rest = vec2(vec3_dot(plate->normal, other->normal),
                        plate->is_shrunk ? copysign(vec3_length(axis), sine) : sine);
        }
        if (other && (plate->is_shrunk || other->is_shrunk)) {
            length = smaller(length,
                             vec3_length(rest_side(&packed->faces.items[across / 3], across % 3)));
        }
        if (other && packed->creases.count > 0) {
            rest = vec2_turned(rest, packed->creases.items[3 * face + side]);
        }
        double ripple_damping = other ? ripple_damping_at(plate, other, length) : 0;
        bending[BENDING_OWN + side] = plate->own[side];
        bending[BENDING_NEXT + side] = plate->next[side];
        bending[BENDING_SHARE + side] = (float)joint.share;
        bending[BENDING_GIVE + side] = (float)joint.give;
        bending[BENDING_HINGE + side] = (float)joint.hinge;
        bending[BENDING_RIPPLE + side] = (float)ripple_damping;
        bending[BENDING_REST_COSINE + side] = (float)rest.x;
        bending[BENDING_REST_SINE + side] = (float)rest.y;
    }
}
