//===- ThreadPool.cpp - Parallel loops for compiled code ------------------===//

#include "tweeze/Runtime/Runtime.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <pthread.h>
#include <pthreadpool.h>
#include <sched.h>
#include <thread>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/// Less work than this is done sooner than a sleeping thread wakes.
static constexpr double kMinParallelCost = 1 << 20;
/// Pieces must be large enough to hide the cost of starting one, and many
/// enough to even out threads that run at different speeds.
static constexpr double kMinPieceCost = 1 << 17;
static constexpr size_t kMaxPiecesPerThread = 16;

static size_t getNumUsableCpus() {
#ifdef __linux__
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof(cpus), &cpus) == 0)
    return CPU_COUNT(&cpus);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

static size_t getNumThreads() {
  size_t numCpus = getNumUsableCpus();
  const char *text = std::getenv("TWEEZE_NUM_THREADS");
  long long cap = text ? std::strtoll(text, nullptr, 10) : 0;
  return cap > 0 ? std::min<size_t>(numCpus, cap) : numCpus;
}

/// Streaming stores are not ordered by the pool's own synchronisation.
static void drainStreamingStores() {
#ifdef __SSE__
  _mm_sfence();
#endif
}

namespace {
struct Loop {
  TweezeRtTask task;
  void *closure;

  static void runPiece(void *context, size_t begin, size_t size) {
    const auto *loop = static_cast<const Loop *>(context);
    loop->task(loop->closure, static_cast<int64_t>(begin),
               static_cast<int64_t>(begin + size));
    drainStreamingStores();
  }
};

/// The process's worker threads, started by the first loop that needs them.
class Workers {
public:
  /// Returns false, having done nothing, if another thread is using the
  /// workers. Its loop already fills the CPUs, so the caller should not wait
  /// for it.
  static bool tryRun(Loop loop, size_t count, double cost) {
    if (isBusy.exchange(true, std::memory_order_acquire))
      return false;
    if (!pool)
      pool = pthreadpool_create(getNumThreads());
    size_t maxPieces =
        pthreadpool_get_threads_count(pool) * kMaxPiecesPerThread;
    auto numPieces = static_cast<size_t>(
        std::min(cost / kMinPieceCost, static_cast<double>(maxPieces)));
    pthreadpool_parallelize_1d_tile_1d(pool, Loop::runPiece, &loop, count,
                                       (count + numPieces - 1) / numPieces,
                                       /*flags=*/0);
    isBusy.store(false, std::memory_order_release);
    return true;
  }

private:
  /// A forked child has none of its parent's threads, so it abandons the pool
  /// and starts its own.
  static void resetAfterFork() {
    pool = nullptr;
    isBusy = false;
  }

  static inline std::atomic<bool> isBusy = false;
  static inline pthreadpool_t pool = nullptr;
  [[maybe_unused]] static inline const int forkHandler =
      pthread_atfork(nullptr, nullptr, resetAfterFork);
};
} // namespace

void tweezeRtParallelFor(TweezeRtTask task, void *closure, int64_t count,
                         int64_t itemCost) {
  if (count <= 0)
    return;
  Loop loop{task, closure};
  double cost = static_cast<double>(count) * static_cast<double>(itemCost);
  if (count == 1 || cost < kMinParallelCost ||
      !Workers::tryRun(loop, count, cost))
    Loop::runPiece(&loop, 0, count);
}
