// A Cluster over MPI. It is a module of its own, which the command loads only under a launcher, so
// that other runs need no MPI library.

#include "cityties/cluster.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <exception>

namespace {

class MpiCluster final : public cityties::Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &local_size_);
    MPI_Comm_rank(machine, &local_rank_);
    MPI_Comm_free(&machine);
  }

  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;

  /// A process that fails leaves without waiting, and the launcher then stops the others.
  ~MpiCluster() override {
    if (std::uncaught_exceptions() == 0) {
      MPI_Finalize();
    }
  }

  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int local_size() const override { return local_size_; }
  [[nodiscard]] int local_rank() const override { return local_rank_; }

  void sum(std::span<std::uint64_t> words) override {
    constexpr std::size_t most_words = std::size_t{1} << 22;  // MPI copies what it sums
    while (!words.empty()) {
      const std::size_t count = std::min(words.size(), most_words);
      MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(count), MPI_UINT64_T, MPI_SUM,
                    MPI_COMM_WORLD);
      words = words.subspan(count);
    }
  }

 private:
  int size_ = 1;
  int rank_ = 0;
  int local_size_ = 1;
  int local_rank_ = 0;
};

}  // namespace

/// The caller owns the result.
extern "C" cityties::Cluster* cityties_join_cluster() {
  return new MpiCluster;
}
