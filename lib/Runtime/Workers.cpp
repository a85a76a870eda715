//===- Workers.cpp - The process's worker threads -------------------------===//

#include "Runtime/Workers.h"

// The program that links this may hold another version of Eigen.
#define Eigen TweezeEigen // NOLINT(readability-identifier-naming)
#include <unsupported/Eigen/CXX11/ThreadPool>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <pthread.h>
#include <sched.h>
#include <thread>

using namespace mlir::tweeze;

/// Loops come in bursts, and waking a thread can take as long as one of them.
static constexpr std::chrono::microseconds kLingerTime(200);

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

namespace {
/// Does without a thread that cannot be started, where std::thread would end
/// the process. The pool is never destroyed, so none is ever joined.
// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's.
struct Environment : Eigen::StlThreadEnvironment {
  struct EnvThread {
    std::function<void()> body;
    void OnCancel() {}
  };

  static EnvThread *CreateThread(std::function<void()> body) {
    auto *thread = new EnvThread{std::move(body)};
    auto run = [](void *self) -> void * {
      static_cast<EnvThread *>(self)->body();
      return nullptr;
    };
    pthread_t handle;
    if (pthread_create(&handle, nullptr, run, thread) == 0)
      pthread_detach(handle);
    return thread;
  }
};
// NOLINTEND(readability-identifier-naming)

using Pool = Eigen::ThreadPoolTempl<Environment>;
} // namespace

static std::atomic<bool> hasStarted = false;
/// Null while it starts, and where there is only one CPU.
static std::atomic<Pool *> pool = nullptr;
static std::atomic<uint64_t> numRequests = 0;

/// A forked child has none of its parent's threads, so it abandons the pool and
/// starts its own.
[[maybe_unused]] static const int forkHandler =
    pthread_atfork(nullptr, nullptr, [] {
      pool = nullptr;
      hasStarted = false;
    });

size_t runtime::startWorkers() {
  if (!hasStarted && !hasStarted.exchange(true))
    if (size_t numThreads = getNumThreads(); numThreads > 1)
      pool = new Pool(static_cast<int>(numThreads - 1));
  Pool *started = pool;
  return started ? started->NumThreads() : 0;
}

/// Stays awake for a while, unless the request after `request` has come.
static void linger(uint64_t request) {
  auto end = std::chrono::steady_clock::now() + kLingerTime;
  while (numRequests <= request && std::chrono::steady_clock::now() < end)
    std::this_thread::yield();
}

void runtime::askWorkers(size_t count,
                         const std::function<void(size_t)> &help) {
  Pool *workers = pool;
  auto work = [workers, help, request = numRequests + 1] {
    // A pool whose queues are full calls this on the asking thread.
    if (int id = workers->CurrentThreadId(); id >= 0) {
      help(id + 1);
      linger(request);
    }
  };
  for (int i = 0; i < static_cast<int>(count); ++i)
    workers->ScheduleWithHint(work, i, i + 1);
  ++numRequests;
}
