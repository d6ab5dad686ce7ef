/* CGAL's isotropic remeshing, from file to file as `pleat remesh` works:
 *     cgal_remesh IN.obj OUT.obj EDGE ITERATIONS
 * It prints the seconds of the remeshing alone. */
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/IO/polygon_mesh_io.h>
#include <CGAL/Polygon_mesh_processing/remesh.h>
#include <CGAL/Surface_mesh.h>

#include <chrono>
#include <iostream>
#include <string>

namespace processing = CGAL::Polygon_mesh_processing;
using Mesh = CGAL::Surface_mesh<CGAL::Exact_predicates_inexact_constructions_kernel::Point_3>;
using Clock = std::chrono::steady_clock;

int main(int count, char **words)
{
    Mesh mesh;
    if (count != 5 || !processing::IO::read_polygon_mesh(words[1], mesh) ||
        !CGAL::is_triangle_mesh(mesh)) {
        std::cerr << "usage: cgal_remesh TRIANGLES.obj OUT.obj EDGE ITERATIONS\n";
        return 2;
    }
    const Clock::time_point start = Clock::now();
    processing::isotropic_remeshing(faces(mesh), std::stod(words[3]), mesh,
                                    CGAL::parameters::number_of_iterations(std::stoi(words[4])));
    const std::chrono::duration<double> seconds = Clock::now() - start;
    mesh.collect_garbage();
    if (!CGAL::IO::write_polygon_mesh(words[2], mesh, CGAL::parameters::stream_precision(9))) {
        std::cerr << "cannot write " << words[2] << "\n";
        return 1;
    }
    std::cout << "{\"seconds\": " << seconds.count() << "}\n";
    return 0;
}
