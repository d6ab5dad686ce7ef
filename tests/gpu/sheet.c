#include "tests/gpu/sheet.h"

#include "tests/support/random.h"

static const double DENSITY = 0.187;     /* kg/m^2 */
static const double STEP = 2.0 / 3 / 96; /* s: BDF2 at 96 steps a second */
static const double TENSION = 1;         /* N/m */
static const double BEND = 1e-5;         /* N m */

static Mat3 add_outer(Mat3 sum, Vec3 left, Vec3 right, double factor)
{
    sum.rows[0] = vec3_add_scaled(sum.rows[0], right, factor * left.x);
    sum.rows[1] = vec3_add_scaled(sum.rows[1], right, factor * left.y);
    sum.rows[2] = vec3_add_scaled(sum.rows[2], right, factor * left.z);
    return sum;
}

static Mat3 isotropic(double value)
{
    return (Mat3){{{value, 0, 0}, {0, value, 0}, {0, 0, value}}};
}

static Status couple(Sheet *sheet, int a, int b, Mat3 block)
{
    TRY(array_push(&sheet->couplings, (Coupling){{a, b}}));
    return array_push(&sheet->blocks, block);
}

static Status add_face(Sheet *sheet, const int nodes[3], double stretch)
{
    const Vec3 *x = sheet->positions.items;
    Vec3 cross = triangle_cross(x[nodes[0]], x[nodes[1]], x[nodes[2]]);
    double area = vec3_length(cross) / 2;
    Vec3 normal = vec3_unit(cross);
    Vec3 gradients[3];
    for (int corner = 0; corner < 3; corner++) {
        Vec3 opposite = vec3_sub(x[nodes[(corner + 2) % 3]], x[nodes[(corner + 1) % 3]]);
        gradients[corner] = vec3_scale(vec3_cross(normal, opposite), 0.5 / area);
    }
    double mass = DENSITY * area / 3;
    double shear = 0.4 * stretch * area;
    for (int corner = 0; corner < 3; corner++) {
        int node = nodes[corner];
        Vec3 own = gradients[corner];
        Vec3 next = gradients[(corner + 1) % 3];
        Mat3 block = isotropic((shear + TENSION * area) * vec3_dot(own, next));
        block = add_outer(block, normal, normal, -shear * vec3_dot(own, next));
        block = add_outer(add_outer(block, next, own, shear), own, next, 0.6 * shear);
        TRY(couple(sheet, node, nodes[(corner + 1) % 3], block));
        Sym3 inertia =
            sym3_add(sym3_isotropic(mass / square(STEP)), sym3_outer(normal, area / STEP));
        sheet->masses.items[node] = sym3_add(sheet->masses.items[node], inertia);
        sheet->right.items[node] =
            vec3_add_scaled(sheet->right.items[node], vec3(3, 5 * x[node].x, -9.81), mass);
    }
    return STATUS_OK;
}

static Vec3 whole_normal(Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 fine = vec3_scale(vec3_unit(triangle_cross(a, b, c)), INT16_MAX);
    return vec3(round(fine.x), round(fine.y), round(fine.z));
}

/* The square of the angle's gradient, as if its faces were right-angled and their legs equal. */
static Status add_hinge(Sheet *sheet, int a, int b, int wing, int other_wing)
{
    TRY(array_push(&sheet->links, (NodeLink){{a, b}, 1}));
    if (other_wing < 0) {
        return STATUS_OK;
    }
    const Vec3 *x = sheet->positions.items;
    Dyad dyad = {whole_normal(x[a], x[b], x[wing]), whole_normal(x[b], x[a], x[other_wing]),
                 (float)(BEND / square(INT16_MAX * vec3_distance(x[a], x[b])))};
    Vec3 end = vec3_scale(vec3_add(dyad.left, dyad.right), -0.5);
    const int nodes[4] = {a, b, wing, other_wing};
    const Vec3 gradients[4] = {end, end, dyad.left, dyad.right};
    for (int first = 0; first < 2; first++) {
        for (int second = first + 1; second < 4; second++) {
            TRY(couple(sheet, nodes[first], nodes[second],
                       add_outer(isotropic(0), gradients[first], gradients[second], dyad.scale)));
        }
    }
    TRY(array_push(&sheet->wings, (Coupling){{wing, other_wing}}));
    return array_push(&sheet->dyads, dyad);
}

static Status add_nodes(Sheet *sheet, SheetShape shape, Random *random)
{
    double cell = 1.0 / (shape.side - 1);
    for (int node = 0; node < shape.side * shape.side; node++) {
        int line = node / shape.side;
        double u = cell * (node % shape.side + random_between(random, -0.2, 0.2));
        double v = cell * (line + random_between(random, -0.2, 0.2));
        TRY(array_push(&sheet->positions, vec3(u, v, 0.06 * v * sin(19 * u) + 0.2 * sin(3 * v))));
        TRY(array_push(&sheet->fixed, shape.is_pinned && (node == 0 || node == shape.side - 1)));
        TRY(array_push(&sheet->masses, sym3_isotropic(0)));
        TRY(array_push(&sheet->right, vec3(0, 0, 0)));
    }
    return STATUS_OK;
}

/* Whether the cell from `node` is cut through that node: mostly, as remeshing would leave it. */
static bool is_cut_through(SheetShape shape, int node)
{
    Random random = {shape.seed * 7919 + (uint64_t)node};
    return random_index(&random, 8) > 0;
}

static Status add_cell(Sheet *sheet, SheetShape shape, int a, int column, int line)
{
    int b = a + 1;
    int c = b + shape.side;
    int d = a + shape.side;
    bool through = is_cut_through(shape, a);
    TRY(add_face(sheet, (int[]){a, b, through ? c : d}, shape.stretch));
    TRY(add_face(sheet, (int[]){c, d, through ? a : b}, shape.stretch));
    TRY(through ? add_hinge(sheet, a, c, b, d) : add_hinge(sheet, b, d, a, c));
    int below = (is_cut_through(shape, a - shape.side) ? a : b) - shape.side;
    int left = (is_cut_through(shape, a - 1) ? a : d) - 1;
    TRY(add_hinge(sheet, a, b, through ? c : d, line > 0 ? below : -1));
    TRY(add_hinge(sheet, a, d, through ? c : b, column > 0 ? left : -1));
    if (column == shape.side - 2) {
        TRY(add_hinge(sheet, b, c, -1, -1));
    }
    return line == shape.side - 2 ? add_hinge(sheet, c, d, -1, -1) : STATUS_OK;
}

Status sheet_add(Sheet *sheet, SheetShape shape)
{
    Random random = {shape.seed};
    int first = sheet->positions.count;
    TRY(add_nodes(sheet, shape, &random));
    for (int line = 0; line < shape.side - 1; line++) {
        for (int column = 0; column < shape.side - 1; column++) {
            TRY(add_cell(sheet, shape, first + line * shape.side + column, column, line));
        }
    }
    return STATUS_OK;
}

Status sheet_add_terms(Sheet *sheet, int count, uint64_t seed)
{
    Random random = {seed};
    int nodes = sheet->positions.count;
    for (int added = 0; added < count; added++) {
        Vec3 normal = vec3_unit(random_vec3(&random, 1));
        Sym3 s = sym3_add(sym3_outer(normal, 300), sym3_isotropic(3));
        Term term = {.stiffness = {(float)s.xx, (float)s.yy, (float)s.zz, (float)s.xy, (float)s.xz,
                                   (float)s.yz}};
        int node = random_index(&random, nodes);
        int across = added % 2 == 0 ? nodes / 2 : 1;
        for (int corner = 0, used = 0; corner < 4; corner++) {
            bool is_used = random_index(&random, 4) > 0;
            float weight = corner == 0 ? 1 : (float)random_between(&random, -0.6, 0);
            term.rows[corner] = -1;
            if (is_used) {
                term.rows[used] = (node + (corner > 0 ? across + corner : 0)) % nodes;
                term.weights[used++] = weight;
            }
        }
        TRY(array_push(&sheet->terms, term));
    }
    return STATUS_OK;
}

void sheet_free(Sheet *sheet)
{
    array_free(&sheet->positions);
    array_free(&sheet->fixed);
    array_free(&sheet->masses);
    array_free(&sheet->right);
    array_free(&sheet->links);
    array_free(&sheet->couplings);
    array_free(&sheet->blocks, &sheet->wings, &sheet->dyads);
    array_free(&sheet->terms, &sheet->rigid);
}

static void add_term_product(const Term *term, const Vec3 *x, Vec3 *product)
{
    const float *s = term->stiffness;
    Vec3 stretch = {0};
    for (int corner = 0; corner < 4; corner++) {
        if (term->rows[corner] >= 0) {
            stretch = vec3_add_scaled(stretch, x[term->rows[corner]], term->weights[corner]);
        }
    }
    Vec3 force = sym3_apply((Sym3){s[0], s[1], s[2], s[3], s[4], s[5]}, stretch);
    for (int corner = 0; corner < 4; corner++) {
        int node = term->rows[corner];
        if (node >= 0) {
            product[node] = vec3_add_scaled(product[node], force, term->weights[corner]);
        }
    }
}

static void add_block_product(Coupling coupling, Mat3 block, const Vec3 *x, Vec3 *product)
{
    int a = coupling.rows[0];
    int b = coupling.rows[1];
    if (a >= 0) {
        Vec3 apart = vec3_sub(x[b], x[a]);
        product[a] = vec3_add(product[a], mat3_apply(block, apart));
        product[b] = vec3_add_scaled(product[b], block.rows[0], -apart.x);
        product[b] = vec3_add_scaled(product[b], block.rows[1], -apart.y);
        product[b] = vec3_add_scaled(product[b], block.rows[2], -apart.z);
    }
}

void sheet_multiply(const Sheet *sheet, const Vec3 *x, Vec3 *product)
{
    for (int node = 0; node < sheet->positions.count; node++) {
        product[node] = sym3_apply(sheet->masses.items[node], x[node]);
    }
    for (int index = 0; index < sheet->couplings.count; index++) {
        add_block_product(sheet->couplings.items[index], sheet->blocks.items[index], x, product);
    }
    for (int index = 0; index < sheet->wings.count; index++) {
        Dyad dyad = sheet->dyads.items[index];
        add_block_product(sheet->wings.items[index],
                          add_outer(isotropic(0), dyad.left, dyad.right, dyad.scale), x, product);
    }
    for (int term = 0; term < sheet->terms.count; term++) {
        add_term_product(&sheet->terms.items[term], x, product);
    }
    for (int node = 0; node < sheet->positions.count; node++) {
        product[node] = sheet->fixed.items[node] ? vec3(0, 0, 0) : product[node];
    }
}
