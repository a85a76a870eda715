//===- Workers.cpp - The process's worker threads -------------------------===//

#include "Runtime/Workers.h"

#include "Runtime/CpuQuota.h"
#include "Runtime/Threads.h"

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

static size_t countUsableCpus() {
  // One cpu_set_t holds 1,024, and the kernel refuses a set that is too small.
  cpu_set_t cpus[8];
  if (sched_getaffinity(0, sizeof(cpus), cpus) == 0)
    return CPU_COUNT_S(sizeof(cpus), cpus);
  return std::max(1U, std::thread::hardware_concurrency());
}

static size_t readThreadLimit() {
  const char *text = std::getenv("TWEEZE_NUM_THREADS");
  long long cap = text ? std::strtoll(text, nullptr, 10) : 0;
  return std::min<size_t>(runtime::readCpuQuota(), cap > 0 ? cap : SIZE_MAX);
}

namespace {
/// Does without a thread that cannot be started. A pool is never destroyed, so
/// none is ever joined.
// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's.
struct Environment : Eigen::StlThreadEnvironment {
  struct EnvThread {
    void OnCancel() {}
  };

  static EnvThread *CreateThread(std::function<void()> body) {
    runtime::startThread("tweeze-worker", std::move(body));
    return new EnvThread;
  }
};
// NOLINTEND(readability-identifier-naming)

using Pool = Eigen::ThreadPoolTempl<Environment>;
} // namespace

/// 0 until it has been read.
static std::atomic<size_t> threadLimit = 0;
static std::atomic<Pool *> pool = nullptr;
static std::atomic<bool> isStarting = false;
static std::atomic<uint64_t> numRequests = 0;

/// A forked child has none of its parent's threads, so it abandons the pool and
/// starts its own.
[[maybe_unused]] static const int forkHandler =
    pthread_atfork(nullptr, nullptr, [] {
      threadLimit = 0;
      pool = nullptr;
      isStarting = false;
    });

static size_t getPoolSize() {
  Pool *started = pool;
  return started ? started->NumThreads() : 0;
}

size_t runtime::startWorkers() {
  if (threadLimit == 0)
    threadLimit = readThreadLimit();
  // Each thread has an affinity mask of its own, and it may change.
  size_t wanted = std::min<size_t>(countUsableCpus(), threadLimit) - 1;
  if (getPoolSize() < wanted && !isStarting.exchange(true)) {
    // A pool cannot grow. The threads of a smaller one are left asleep.
    if (getPoolSize() < wanted)
      pool = new Pool(static_cast<int>(wanted));
    isStarting = false;
  }
  return std::min(wanted, getPoolSize());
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
