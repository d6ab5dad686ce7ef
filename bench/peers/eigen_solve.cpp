// eigen_solve cg|cg_float|ldlt FILE [SECONDS]: the seconds that Eigen takes to solve a system from
// bench/sample_system.c to a relative residual of 1e-3, with its matrix already in Eigen's own form. It
// also gives the true residuals, Eigen's and pleat's. After SECONDS, it is ended by SIGALRM.
#include <Eigen/Sparse>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <sys/time.h>
#include <vector>

namespace
{

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Block = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

const double RESIDUAL_SHARE = 1e-3;
const int THREADS = 2;

struct Problem {
    Matrix matrix;
    Eigen::VectorXd right, pleat_solution;
};

template <typename Item> std::vector<Item> read_items(std::istream &file, size_t count)
{
    std::vector<Item> items(count);
    file.read(reinterpret_cast<char *>(items.data()), std::streamsize(count * sizeof(Item)));
    return items;
}

Eigen::VectorXd read_vector(std::istream &file, int rows)
{
    std::vector<float> quads = read_items<float>(file, 4 * size_t(rows));
    return Eigen::Map<Eigen::Matrix4Xf>(quads.data(), 4, rows).topRows(3).reshaped().cast<double>();
}

void add_block(std::vector<Eigen::Triplet<double>> &entries, int row, int column,
               const Eigen::Matrix3d &block)
{
    for (int entry = 0; entry < 9; entry++) {
        entries.emplace_back(3 * row + entry / 3, 3 * column + entry % 3,
                             block(entry / 3, entry % 3));
    }
}

// A fixed row keeps its diagonal and loses its couplings, so that its solution is zero.
Problem read_problem(const char *path)
{
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit);
    int rows = read_items<int>(file, 1)[0];
    std::vector<int> starts = read_items<int>(file, rows + 1);
    std::vector<int> columns = read_items<int>(file, starts.back());
    std::vector<Block> blocks = read_items<Block>(file, starts.back());
    std::vector<float> masses = read_items<float>(file, 8 * size_t(rows));
    std::vector<float> places = read_items<float>(file, 4 * size_t(rows));
    std::vector<Eigen::Triplet<double>> entries;
    for (int row = 0; row < rows; row++) {
        const float *m = &masses[8 * row];
        Eigen::Matrix3d diagonal{{m[0], m[4], m[5]}, {m[4], m[1], m[6]}, {m[5], m[6], m[2]}};
        for (int at = starts[row]; at < starts[row + 1]; at++) {
            diagonal -= blocks[at].cast<double>();
            if (places[4 * row + 3] > 0 && places[4 * columns[at] + 3] > 0) {
                add_block(entries, row, columns[at], blocks[at].cast<double>());
            }
        }
        add_block(entries, row, row, diagonal);
    }
    Problem problem{Matrix(3 * rows, 3 * rows), read_vector(file, rows), read_vector(file, rows)};
    problem.matrix.setFromTriplets(entries.begin(), entries.end());
    return problem;
}

// Row-major and with both triangles, which is what lets Eigen use threads. The default diagonal
// preconditioner is its fastest here: IncompleteCholesky is serial.
template <typename Scalar>
struct Gradients : Eigen::ConjugateGradient<Eigen::SparseMatrix<Scalar, Eigen::RowMajor>,
                                            Eigen::Lower | Eigen::Upper> {
    Gradients()
    {
        this->setTolerance(Scalar(RESIDUAL_SHARE));
    }
};

using Factor = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>;

double residual_share(const Problem &problem, const Eigen::VectorXd &solution)
{
    return (problem.right - problem.matrix * solution).norm() / problem.right.norm();
}

void set_alarm(double seconds)
{
    itimerval alarm{{0, 0}, {time_t(seconds), suseconds_t(std::fmod(seconds, 1) * 1e6)}};
    setitimer(ITIMER_REAL, &alarm, nullptr);
}

// The best of as many runs as fit in a third of a second.
template <typename Solver> void measure(const Problem &problem, double most_seconds)
{
    using Scalar = typename Solver::Scalar;
    typename Solver::MatrixType matrix = problem.matrix.cast<Scalar>();
    Eigen::VectorX<Scalar> right = problem.right.cast<Scalar>();
    Eigen::VectorX<Scalar> solution;
    double best = INFINITY;
    for (double total = 0; total < 0.33;) {
        set_alarm(total == 0 ? most_seconds : 0);
        auto start = std::chrono::steady_clock::now();
        Solver solver;
        solution = solver.compute(matrix).solve(right);
        std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        best = std::min(best, seconds.count());
        total += seconds.count();
    }
    set_alarm(0);
    std::printf("{\"seconds\": %g, \"residual\": %g, \"pleat_residual\": %g}\n", best,
                residual_share(problem, solution.template cast<double>()),
                residual_share(problem, problem.pleat_solution));
}

} // namespace

int main(int count, char **words)
{
    std::string kind = count == 3 || count == 4 ? words[1] : "";
    auto run = kind == "cg"         ? measure<Gradients<double>>
               : kind == "cg_float" ? measure<Gradients<float>>
               : kind == "ldlt"     ? measure<Factor>
                                    : nullptr;
    if (!run) {
        std::fputs("usage: eigen_solve cg|cg_float|ldlt FILE [SECONDS]\n", stderr);
        return 2;
    }
    Eigen::setNbThreads(THREADS);
    run(read_problem(words[2]), count == 4 ? std::stod(words[3]) : 0);
}
