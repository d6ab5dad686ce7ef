#include "cloth/surface.h"

#include "contact/geometry/gap.h"
#include "mesh/numbering.h"
#include "model/objects/regions.h"

/* The most that a collider may stretch cloth, and the multiple of `tear_strain` if that is more, so
 * that cloth which can tear does so first. */
static const double MOST_STRAIN = 1;
static const double MOST_TEAR_STRAINS = 3;
/* The share of a cloth's area that must be past that. The tip of a slit is so under little load. */
static const double OVERSTRETCHED_SHARE = 0.004;

/* Cloth far thicker than its edges are long would have nearly all of its pairs in reach, and push
 * itself apart. A scene in the wrong units has such cloth. */
static double self_thickness_of(const Cloth *cloth)
{
    const double most_edges = 3;
    const double most_share_of_size = 0.02;
    double size = sqrt(reference_rest_area(cloth->reference));
    return smaller(cloth_most_thickness(cloth),
                   larger(most_edges * cloth_finest_edge(cloth), most_share_of_size * size));
}

static SurfaceMaterial surface_material_of(const Material *material)
{
    return (SurfaceMaterial){material->density, larger(material->stretch[0], material->stretch[1])};
}

static double thinning_of(const Cloth *cloth)
{
    double least = INFINITY;
    for (int index = 0; index < cloth_material_count(cloth); index++) {
        least = smaller(least, cloth_material(cloth, index)->thickness);
    }
    return cloth_most_thickness(cloth) - least;
}

ContactObject cloth_surface(const Model *model, int index)
{
    const Cloth *cloth = &model->cloths.items[index];
    const Material *material = &cloth->material;
    return (ContactObject){
        .moves = true,
        .friction = material->friction,
        .is_sheet = true,
        .span = sqrt(reference_rest_area(cloth->reference)),
        .thickness = cloth_most_thickness(cloth),
        .thinning = thinning_of(cloth),
        .self_thickness = self_thickness_of(cloth),
        .material = surface_material_of(material),
        .has_layer = cloth->has_layer,
        .layer = cloth->layer,
        .input = &reference_surface(cloth->reference)->positions,
    };
}

/* Whether a corner lies where a position of weight 0 has a share in the input. */
static bool is_left_out(const Cloth *cloth, const Mesh *mesh, FaceHandle face)
{
    const double rounded_share = 1e-6;
    const TriangleArray *inputs = &reference_surface(cloth->reference)->faces;
    for (int corner = 0; corner < 3; corner++) {
        Address address = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner])->address;
        for (int part = 0; part < 3; part++) {
            if (address.weights[part] > rounded_share &&
                cloth->contact_weights.items[inputs->items[address.face].corners[part]] == 0) {
                return true;
            }
        }
    }
    return false;
}

static Status read_faces(const Cloth *cloth, const Mesh *mesh, const Numbering *numbering,
                         Tessellation *tessellation)
{
    TRY(array_resize(&tessellation->faces, mesh->faces.count));
    TRY(array_resize(&tessellation->areas, mesh->faces.count));
    int count = 0;
    for (int number = 0; number < mesh->faces.count; number++) {
        FaceHandle face = numbered_face(mesh, numbering, number);
        if (cloth->contact_weights.count > 0 && is_left_out(cloth, mesh, face)) {
            continue;
        }
        Vec3 rest[3];
        for (int corner = 0; corner < 3; corner++) {
            const Vert *vert = mesh_vert(mesh, mesh_face(mesh, face)->verts[corner]);
            tessellation->faces.items[count].corners[corner] =
                numbering->node_numbers.items[vert->node.index];
            rest[corner] = vert->rest;
        }
        tessellation->areas.items[count++] = (float)triangle_area(rest[0], rest[1], rest[2]);
    }
    tessellation->faces.count = count;
    tessellation->areas.count = count;
    return tessellation_find_fans(tessellation);
}

/* Each point has the mean of its faces', by area. */
static Status read_traits(const Cloth *cloth, const Mesh *mesh, const int *numbers,
                          ContactObject *surface)
{
    SCRATCH DoubleArray areas = {0};
    TRY(array_resize_zeroed(&areas, mesh->nodes.count));
    TRY(array_resize_zeroed(&surface->traits, mesh->nodes.count));
    FOR_EACH_FACE (mesh, face) {
        Material material = fabric_of(cloth, mesh, face).material;
        SurfaceMaterial own = surface_material_of(&material);
        double area = mesh_rest_area(mesh, face);
        for (int corner = 0; corner < 3; corner++) {
            int point = numbers[mesh_node_of(mesh, mesh_face(mesh, face)->verts[corner]).index];
            PointTraits *mean = &surface->traits.items[point];
            areas.items[point] += area;
            double share = area / areas.items[point];
            mean->thickness += share * (material.thickness - mean->thickness);
            mean->friction += share * (material.friction - mean->friction);
            mean->material.density += share * (own.density - mean->material.density);
            mean->material.stretch += share * (own.stretch - mean->material.stretch);
        }
    }
    return STATUS_OK;
}

Status cloth_read_surface(const Model *model, const State *state, int index, ContactObject *surface)
{
    const Cloth *cloth = &model->cloths.items[index];
    const Mesh *mesh = &state->meshes.items[index];
    uint64_t source = mesh_layout_checksum(mesh, cloth_materials_checksum(cloth));
    if (source == surface->source) {
        return STATUS_OK;
    }
    surface->source = 0;
    SCOPED(numbering_free) Numbering numbering = {0};
    Spacing spacing = spacing_of(cloth->reference, mesh, cloth_most_shrink(cloth));
    TRY(mesh_number(mesh, &numbering));
    const int *numbers = numbering.node_numbers.items;
    TRY(array_resize(&surface->shape, mesh->nodes.count));
    FOR_EACH_NODE (mesh, node) {
        surface->shape.items[numbers[node.index]] = spacing_point(spacing, mesh, node);
    }
    surface->tessellation.point_count = mesh->nodes.count;
    TRY(read_faces(cloth, mesh, &numbering, &surface->tessellation));
    TRY(cloth->regions.count > 0 ? read_traits(cloth, mesh, numbers, surface) : STATUS_OK);
    /* Farther from a seam, it narrows no gap. */
    double reach = surface->self_thickness / REST_GAP_SHARE;
    TRY(closed_seams_find(&surface->seams, &surface->tessellation, reach, mesh, spacing,
                          &numbering));
    surface->source = source;
    return STATUS_OK;
}

static bool is_overstretched(const Model *model, const Packed *packed, const PackedFace *face,
                             const Vec3 *points)
{
    const Material *material = packed_material(packed, model, (int)(face - packed->faces.items));
    double most = (1 + larger(MOST_STRAIN, MOST_TEAR_STRAINS * material->tear_strain)) /
                  material_allowance(material);
    for (int side = 0; side < 3; side++) {
        int next = (side + 1) % 3;
        if (vec3_length_squared(vec3_sub(points[face->nodes[side]], points[face->nodes[next]])) >
            square(most) *
                vec3_length_squared(vec3_sub(packed_rest(face, side), packed_rest(face, next)))) {
            return true;
        }
    }
    return false;
}

typedef struct Straining {
    const Model *model;
    const Packed *packed;
    const PackedFace *faces;
    const Vec3 *points;
} Straining;

static void sum_overstretched(void *context, int first, int end, void *area)
{
    const Straining *own = context;
    for (const PackedFace *face = own->faces + first; face < own->faces + end; face++) {
        if (is_overstretched(own->model, own->packed, face, own->points)) {
            *(double *)area += triangle_area((Vec3){0}, packed_rest(face, 1), packed_rest(face, 2));
        }
    }
}

void cloth_mark_overstretched(const Model *model, const Packed *packed, const PackedObject *object,
                              const Vec3 *points, uint8_t *marks)
{
    const Cloth *cloth = &model->cloths.items[object->id.index];
    const PackedFace *first = packed->faces.items + object->first_element;
    const PackedFace *end = first + object->element_count;
    const int faces_per_chunk = 256;
    double area = 0;
    Straining straining = {model, packed, first, points};
    pool_sum(packed->pool, object->element_count, faces_per_chunk, sum_overstretched, &straining,
             &area);
    if (area <= OVERSTRETCHED_SHARE * reference_rest_area(cloth->reference)) {
        return;
    }
    for (const PackedFace *face = first; face < end; face++) {
        for (int corner = 0; corner < 3; corner++) {
            marks[face->nodes[corner]] |= is_overstretched(model, packed, face, points);
        }
    }
}
