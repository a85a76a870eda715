//===- Threads.cpp - Threads that keep out of the host's way --------------===//

#include "Runtime/Threads.h"

#include "tweeze/Runtime/FloatMode.h"

#include <csignal>
#include <memory>
#include <pthread.h>

using namespace mlir::tweeze;

/// As much as a main thread usually has, since the compiler recurses.
static constexpr size_t kStackSize = 8 << 20;

namespace {
struct Start {
  const char *name;
  std::function<void()> body;
};
} // namespace

static void *run(void *argument) {
  std::unique_ptr<Start> start(static_cast<Start *>(argument));
  pthread_setname_np(pthread_self(), start->name);
  runtime::DefaultFloatMode floatMode;
  start->body();
  return nullptr;
}

bool runtime::startThread(const char *name, std::function<void()> body) {
  sigset_t blocked;
  sigfillset(&blocked);
  // Crash handlers and profilers need the signals that are the thread's own.
  for (int own : {SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, own);
  sigset_t callers;
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);
  auto *start = new Start{name, std::move(body)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_t handle;
  bool isStarted = pthread_create(&handle, &attributes, run, start) == 0;
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  if (!isStarted)
    delete start;
  return isStarted;
}
