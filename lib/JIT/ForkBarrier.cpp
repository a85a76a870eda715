//===- ForkBarrier.cpp - Keeping forks out of the compiler ----------------===//

#include "JIT/ForkBarrier.h"

#include <atomic>
#include <mutex>
#include <pthread.h>
#include <thread>

using namespace mlir::tweeze;

/// A fork holds this, so that no new barrier can keep it waiting.
static std::mutex entrance;
static std::atomic<int> numBarriers = 0;

static void waitForBarriers() {
  entrance.lock();
  while (numBarriers != 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

static void reopen() { entrance.unlock(); }

[[maybe_unused]] static const int forkHandlers =
    pthread_atfork(waitForBarriers, reopen, reopen);

ForkBarrier::ForkBarrier() {
  std::scoped_lock lock(entrance);
  ++numBarriers;
}

ForkBarrier::~ForkBarrier() { --numBarriers; }
