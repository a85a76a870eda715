//===- ThreadsTest.cpp - Worker threads, callers' threads and fork --------===//

#include "Helpers.h"
#include "Runtime/CpuQuota.h"
#include "tweeze/Runtime/Runtime.h"

#include <atomic>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sched.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace mlir::tweeze;
using namespace mlir::tweeze::test;

static constexpr int64_t kLarge = 1 << 20;

/// Reverses `count` numbers, and returns whether that came out right.
static bool reverses(const Function &gather, int64_t count) {
  std::vector<int32_t> table(count);
  std::vector<int64_t> ids(count);
  std::iota(table.begin(), table.end(), 0);
  std::iota(ids.rbegin(), ids.rend(), 0);
  auto results = unwrap(gather.call({view(table), view(ids, {count, 1})}));
  return llvm::equal(toVector<int32_t>(results[0]), ids);
}

/// Counts the workers, and the caller. A thread names itself as it starts.
static int countThreads() {
  auto countNamed = [](const std::string &wanted) {
    int count = 0;
    for (const auto &task :
         std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(task.path() / "comm") >> name;
      count += name == wanted ? 1 : 0;
    }
    return count;
  };
  while (countNamed("caller") > 1)
    std::this_thread::yield();
  return 1 + countNamed("tweeze-worker");
}

static int countCpus() {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof(cpus), &cpus);
  return std::min<size_t>(CPU_COUNT(&cpus), runtime::readCpuQuota());
}

/// In a forked child, which starts with one thread, reverses `count` numbers
/// and expects that many threads afterwards.
static void expectThreads(const Function &gather, const char *cap,
                          int64_t count, int expected) {
  auto run = [&] {
    pthread_setname_np(pthread_self(), "caller");
    setenv("TWEEZE_NUM_THREADS", cap, /*overwrite=*/1);
    _exit(reverses(gather, count) && countThreads() == expected ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(ThreadsDeathTest, OnlyLargeLoopsStartThreads) {
  Function gather = compile(kGatherPoints);
  expectThreads(gather, "", 1000, 1);
  expectThreads(gather, "", kLarge, countCpus());
  expectThreads(gather, "1", kLarge, 1);
}

TEST(ThreadsDeathTest, ForkedChildStartsItsOwnThreads) {
  Function gather = compile(kGatherPoints);
  ASSERT_TRUE(reverses(gather, kLarge));
  expectThreads(gather, "", kLarge, countCpus());
  EXPECT_TRUE(reverses(gather, kLarge));
}

TEST(ThreadsDeathTest, WorkersFollowTheAffinityMask) {
  Function gather = compile(kGatherPoints);
  auto run = [&] {
    pthread_setname_np(pthread_self(), "caller");
    unsetenv("TWEEZE_NUM_THREADS");
    cpu_set_t all;
    cpu_set_t one;
    sched_getaffinity(0, sizeof(all), &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof(one), &one);
    bool isAlone = reverses(gather, kLarge) && countThreads() == 1;
    sched_setaffinity(0, sizeof(all), &all);
    bool hasHelp = reverses(gather, kLarge) && countThreads() == countCpus();
    _exit(isAlone && hasHelp ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(ThreadsDeathTest, ForkWaitsForTheCompiler) {
  auto run = [] {
    alarm(120);
    std::atomic<bool> isDone = false;
    std::thread first(
        [&] { isDone = reverses(compile(kGatherPoints), kLarge); });
    int numChildren = 0;
    for (; numChildren < 8 && !isDone; ++numChildren) {
      if (fork() == 0) {
        alarm(120);
        _exit(reverses(compile(kGatherPoints), kLarge) ? 0 : 1);
      }
      usleep(500);
    }
    int status = 0;
    while (status == 0 && numChildren-- > 0)
      wait(&status);
    first.join();
    _exit(status == 0 ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST(ThreadsTest, ManyThreadsCompileAndCall) {
  Function shared = compile(kGatherPoints);
  std::vector<std::thread> threads(4);
  for (std::thread &thread : threads)
    thread = std::thread([&] {
      Function own = compile(kGatherPoints);
      for (int64_t count : {int64_t(10), kLarge, int64_t(77), kLarge + 1}) {
        EXPECT_TRUE(reverses(shared, count));
        EXPECT_TRUE(reverses(own, count));
      }
    });
  for (std::thread &thread : threads)
    thread.join();
}

/// Runs a loop that is costly enough for each item to be a piece.
static void runCostly(int64_t count, llvm::function_ref<void(int64_t)> doItem) {
  TweezeRtTask task = [](void *closure, int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item)
      (*static_cast<decltype(doItem) *>(closure))(item);
  };
  tweezeRtParallelFor(task, &doItem, count, /*itemCost=*/kLarge);
}

TEST(ThreadsTest, EachItemRunsOnce) {
  for (int64_t count = 0; count < 600; ++count) {
    std::vector<std::atomic<int>> runs(count);
    runCostly(count, [&](int64_t item) { ++runs[item]; });
    EXPECT_EQ(llvm::count(runs, 1), count);
  }
}

TEST(ThreadsDeathTest, LoopsDoNotWaitForBusyWorkers) {
  auto run = [] {
    unsetenv("TWEEZE_NUM_THREADS");
    // A hang ends as a failure.
    alarm(60);
    std::atomic<int> numStuck = 0;
    std::thread blocker(runCostly, countCpus(), [&](int64_t) {
      ++numStuck;
      pause();
    });
    while (numStuck < countCpus())
      std::this_thread::yield();
    // These are more requests than a worker's queue holds.
    int64_t sum = 0;
    for (int i = 0; i < 2000; ++i)
      runCostly(5, [&](int64_t item) { sum += item; });
    _exit(sum == 20000 ? 0 : 1);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}
