// igraph is under the GPL, and this plug-in is the only code that links it.

#include <igraph.h>

#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>

#include "communities/partitioner.hpp"
#include "core/plugin.hpp"

namespace cityties {
namespace {

static_assert(IGRAPH_THREAD_SAFE, "cities are partitioned side by side");

void check(igraph_error_t status) {
  if (status == IGRAPH_ENOMEM) {
    throw std::bad_alloc();
  }
  if (status != IGRAPH_SUCCESS) {
    throw std::runtime_error(std::string("igraph failed: ") + igraph_strerror(status) +
                             ". Try another `method`.");
  }
}

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

/// Switches off igraph's table of attributes until the last thread is done. If python-igraph is
/// loaded, it has set one table for the whole process, which needs the Python interpreter.
std::shared_ptr<void> suspend_attributes() {
  static std::mutex mutex;
  static int users = 0;
  static igraph_attribute_table_t* table = nullptr;
  const std::scoped_lock lock(mutex);
  if (users++ == 0) {
    table = igraph_set_attribute_table(nullptr);
  }
  return {nullptr, [](void*) {
            const std::scoped_lock leaving(mutex);
            if (--users == 0) {
              igraph_set_attribute_table(table);
            }
          }};
}

thread_local std::stop_token thread_stop;

/// Sets igraph's handlers and random numbers, which are separate for each thread.
class ThreadSettings {
 public:
  ThreadSettings(std::uint64_t seed, const std::stop_token& stop) {
    thread_stop = stop;
    check(igraph_rng_init(&random_, &igraph_rngtype_pcg32));
    igraph_rng_seed(&random_, seed);
    earlier_random_ = igraph_rng_set_default(&random_);
  }
  ThreadSettings(const ThreadSettings&) = delete;
  ThreadSettings& operator=(const ThreadSettings&) = delete;

  /// Restores the earlier settings for python-igraph, which may share the library.
  ~ThreadSettings() {
    igraph_rng_set_default(earlier_random_);
    igraph_rng_destroy(&random_);
    igraph_set_error_handler(on_error_);
    igraph_set_warning_handler(on_warning_);
    igraph_set_interruption_handler(on_pause_);
    igraph_set_progress_handler(on_progress_);
  }

 private:
  igraph_error_handler_t* on_error_ = igraph_set_error_handler(igraph_error_handler_ignore);
  igraph_warning_handler_t* on_warning_ = igraph_set_warning_handler(igraph_warning_handler_ignore);
  igraph_interruption_handler_t* on_pause_ =
      igraph_set_interruption_handler([] { return thread_stop.stop_requested(); });
  igraph_progress_handler_t* on_progress_ = igraph_set_progress_handler(nullptr);
  std::shared_ptr<void> attributes_ = suspend_attributes();
  igraph_rng_t random_{};
  igraph_rng_t* earlier_random_ = nullptr;
};

/// Merges communities greedily. We choose the best stage ourselves, because igraph's choice leaves
/// out the last stage and so would split a triangle.
void merge_greedily(const igraph_t& graph, igraph_vector_int_t& membership) {
  igraph_matrix_int_t merges;
  check(igraph_matrix_int_init(&merges, 0, 0));
  const Owner<igraph_matrix_int_t> merges_owner(&merges, igraph_matrix_int_destroy);
  igraph_vector_t modularities;
  check(igraph_vector_init(&modularities, 0));
  const Owner<igraph_vector_t> modularities_owner(&modularities, igraph_vector_destroy);
  check(igraph_community_fastgreedy(&graph, nullptr, &merges, &modularities, nullptr));
  check(igraph_community_to_membership(&merges, igraph_vcount(&graph),
                                       igraph_vector_which_max(&modularities), &membership,
                                       nullptr));
}

class IgraphPartitioner final : public Partitioner {
 public:
  [[nodiscard]] std::vector<std::uint32_t> partition(const SocialNetwork& network,
                                                     CommunityOptions options,
                                                     const std::stop_token& stop) const override {
    const ThreadSettings settings(options.seed, stop);
    std::vector<igraph_int_t> ends;
    for (const SocialTie tie : network.ties) {
      ends.insert(ends.end(), {tie.first, tie.second});
    }
    const igraph_vector_int_t edges = igraph_vector_int_view(ends.data(), std::ssize(ends));
    igraph_t graph;
    check(
        igraph_create(&graph, &edges, static_cast<igraph_int_t>(network.nodes), IGRAPH_UNDIRECTED));
    const Owner<igraph_t> graph_owner(&graph, igraph_destroy);
    igraph_vector_int_t membership;
    check(igraph_vector_int_init(&membership, 0));
    const Owner<igraph_vector_int_t> membership_owner(&membership, igraph_vector_int_destroy);

    if (options.method == PartitionMethod::greedy) {
      merge_greedily(graph, membership);
    } else {
      check(igraph_community_leiden_simple(&graph, nullptr, IGRAPH_LEIDEN_OBJECTIVE_MODULARITY,
                                           /*resolution=*/1, /*beta=*/0.01, /*start=*/false,
                                           /*n_iterations=*/4, &membership, nullptr, nullptr));
    }
    return {VECTOR(membership), VECTOR(membership) + network.nodes};
  }
};

}  // namespace
}  // namespace cityties

CITYTIES_PLUGIN(cityties::Partitioner, cityties::IgraphPartitioner)
