#include "solid/elements/tetrahedron_tables.h"

#include "gpu/kernels/solid/layout.h"
#include "solid/elements/flow.h"

/* A strain that is never reached. */
static const float NO_YIELD = 1e9F;

/* The stiffness against being crushed is this many times Young's modulus, and no less than that of
 * a material in which sound has this speed, in m/s: so even the limpest stops its own fall. */
static const double CRUSH_MODULI = 20;
static const double CRUSH_SPEED = 20;

/* Lame's first parameter acts on the linear strain up to this many times twice the second, as it
 * does at a Poisson's ratio of 0.4. */
static const double MOST_LINEAR_LAMBDA = 2;

Status tetrahedra_link(const Packed *packed, NodeLinkArray *links)
{
    for (int index = 0; index < packed->tetrahedra.count; index++) {
        const int *nodes = packed->tetrahedra.items[index].nodes;
        for (int edge = 0; edge < TETRAHEDRON_COUPLINGS; edge++) {
            NodeLink link = {{nodes[COUPLING_START(edge)], nodes[COUPLING_END(edge)]}, 1};
            TRY(array_push(links, link));
        }
    }
    return STATUS_OK;
}

static double twice_mu(const SolidMaterial *material)
{
    return material->young / (1 + material->poisson);
}

static double lambda_over_twice_mu(const SolidMaterial *material)
{
    return material->poisson / (1 - 2 * material->poisson);
}

static void measure(const PackedTetrahedron *tetrahedron, float fields[TETRAHEDRON_FIELDS])
{
    const RestShape *s = &tetrahedron->shape;
    const SolidMaterial *material = tetrahedron->material;
    double mu2 = twice_mu(material) * square(s->bx) / (36 * rest_shape_volume(s));
    double values[TETRAHEDRON_FIELDS] = {
        [TETRAHEDRON_BX] = s->bx,
        [TETRAHEDRON_CX] = s->cx,
        [TETRAHEDRON_CY] = s->cy,
        [TETRAHEDRON_D] = s->dx,
        [TETRAHEDRON_D + 1] = s->dy,
        [TETRAHEDRON_D + 2] = s->dz,
        [TETRAHEDRON_LAMBDA] = mu2 * smaller(lambda_over_twice_mu(material), MOST_LINEAR_LAMBDA),
        [TETRAHEDRON_MU2] = mu2,
        [TETRAHEDRON_JB] = s->cy * s->dz / s->bx,
        [TETRAHEDRON_JB + 1] = -s->cx * s->dz / s->bx,
        [TETRAHEDRON_JB + 2] = (s->cx * s->dy - s->cy * s->dx) / s->bx,
    };
    for (int field = 0; field < TETRAHEDRON_FIELDS; field++) {
        fields[field] = (float)values[field];
    }
}

void tetrahedron_tables_reshape(TetrahedronTables *tables, const Packed *packed, int index)
{
    float fields[TETRAHEDRON_FIELDS];
    measure(&packed->tetrahedra.items[index], fields);
    tiling_put(&tables->tiling, tables->tetrahedra.items, index, fields, TETRAHEDRON_FIELDS);
}

static void put_tetrahedron(TetrahedronTables *tables, const Packed *packed, int index,
                            const int *node_rows, Coupling *couplings)
{
    const PackedTetrahedron *tetrahedron = &packed->tetrahedra.items[index];
    const SolidMaterial *material = tetrahedron->material;
    int place = tables->tiling.places.items[index];
    int rows[TETRAHEDRON_NODES];
    for (int corner = 0; corner < TETRAHEDRON_NODES; corner++) {
        rows[corner] = node_rows[tetrahedron->nodes[corner]];
        tables->corners.items[TILE_INDEX(place, corner, TETRAHEDRON_NODES)] = rows[corner];
    }
    for (int edge = 0; edge < TETRAHEDRON_COUPLINGS; edge++) {
        couplings[TILE_INDEX(place, edge, TETRAHEDRON_COUPLINGS)] =
            (Coupling){{rows[COUPLING_START(edge)], rows[COUPLING_END(edge)]}};
    }
    double crush = larger(CRUSH_MODULI * material->young, material->density * square(CRUSH_SPEED));
    double swell =
        twice_mu(material) * larger(lambda_over_twice_mu(material) - MOST_LINEAR_LAMBDA, 0);
    double volume = rest_shape_volume(&tetrahedron->shape);
    float traits[TRAIT_FIELDS] = {
        [TRAIT_DAMPING] = (float)material->damping,
        [TRAIT_YIELD] = material->yield_strain > 0 ? (float)yield_norm(material) : NO_YIELD,
        [TRAIT_CRUSH] = (float)(crush * volume),
        [TRAIT_SWELL] = (float)(swell * volume),
    };
    tiling_put(&tables->tiling, tables->traits.items, index, traits, TRAIT_FIELDS);
    tetrahedron_tables_reshape(tables, packed, index);
}

/* Padding has no stiffness, but a volume to divide by. */
static void put_padding(TetrahedronTables *tables, int place, Coupling *couplings)
{
    tables->tetrahedra.items[TILE_INDEX(place, TETRAHEDRON_CY, TETRAHEDRON_FIELDS)] = 1;
    tables->tetrahedra.items[TILE_INDEX(place, TETRAHEDRON_D + 2, TETRAHEDRON_FIELDS)] = 1;
    for (int edge = 0; edge < TETRAHEDRON_COUPLINGS; edge++) {
        couplings[TILE_INDEX(place, edge, TETRAHEDRON_COUPLINGS)] = (Coupling){{-1, -1}};
    }
}

Status tetrahedron_tables_build(TetrahedronTables *tables, const Packed *packed,
                                const System *system, CouplingArray *couplings)
{
    Tiling *tiling = &tables->tiling;
    const int *node_rows = system_node_rows(system);
    int bins = system_row_count(system) / BIN_ROWS;
    TRY(array_resize(&tiling->places, packed->tetrahedra.count));
    for (int index = 0; index < packed->tetrahedra.count; index++) {
        tiling->places.items[index] = node_rows[packed->tetrahedra.items[index].nodes[0]];
    }
    TRY(tiling_place(tiling, bins));
    int64_t count = tiling->count;
    int first_coupling = couplings->count;
    TRY(array_resize_zeroed(&tables->corners, count * TETRAHEDRON_NODES));
    TRY(array_resize_zeroed(&tables->tetrahedra, count * TETRAHEDRON_FIELDS));
    TRY(array_resize_zeroed(&tables->traits, count * TRAIT_FIELDS));
    TRY(array_resize(couplings, first_coupling + count * TETRAHEDRON_COUPLINGS));
    for (int index = 0; index < packed->tetrahedra.count; index++) {
        put_tetrahedron(tables, packed, index, node_rows, couplings->items + first_coupling);
    }
    for (int place = packed->tetrahedra.count; place < count; place++) {
        put_padding(tables, place, couplings->items + first_coupling);
    }
    return tiling_list_sources(tiling, tables->corners.items, TETRAHEDRON_NODES, TETRAHEDRON_NODES,
                               bins);
}

void tetrahedron_tables_free(TetrahedronTables *tables)
{
    tiling_free(&tables->tiling);
    array_free(&tables->corners, &tables->tetrahedra, &tables->traits);
}
