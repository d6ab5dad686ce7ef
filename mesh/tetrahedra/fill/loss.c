#include "mesh/tetrahedra/fill/loss.h"

static void probe(const FaceTree *boundary, const Shell *shell, double reach, Loss *loss)
{
    *loss = (Loss){0};
    for (int index = 0; index < SHELL_PROBES; index++) {
        Vec3 point = shell->probes[index].position;
        SurfacePoint nearest;
        if (!face_tree_nearest(boundary, point, reach, &nearest) &&
            shell_is_exposed(shell, point, reach)) {
            *loss = (Loss){loss->share + 1.0 / SHELL_PROBES, point};
        }
    }
}

Status loss_measure(const SolidMesh *mesh, const Shell *shell, double reach, Loss *loss)
{
    SCRATCH TriangleArray faces = {0};
    SCOPED(face_tree_free) FaceTree tree = {0};
    TRY(solid_mesh_boundary(mesh, &faces, NULL));
    Surface boundary = {.positions = mesh->positions, .faces = faces};
    TRY(face_tree_build(&tree, &boundary));
    probe(&tree, shell, reach, loss);
    return STATUS_OK;
}
