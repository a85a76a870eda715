//===- Plan.h - How to make one kind of call --------------------*- C++ -*-===//

#ifndef TWEEZE_PYTHON_PLAN_H
#define TWEEZE_PYTHON_PLAN_H

#include "Function.h"
#include "Pattern.h"

namespace tweeze::python {

/// A compiled function, the calls that it serves, and how their values go in
/// and come out. tweeze._dispatch.plans makes its description.
class Plan {
public:
  explicit Plan(nb::handle description);

  /// Returns the call's result, or null if the plan does not serve it.
  /// `keywords` may be null. `operands` is only room.
  nb::object tryCall(nb::handle arguments, nb::handle keywords,
                     Operands &operands, Arena &arena) const {
    operands.objects.clear();
    operands.slots.clear();
    if (!positional.match(arguments, operands) ||
        !named.match(keywords, operands))
      return {};
    return call(operands, arena);
  }

  /// Keeps alive all that the other members borrow.
  const nb::object description;

private:
  struct Result {
    /// What the caller sees, which may differ from the function's own type.
    nb::handle dtype;
    int64_t rank;
    /// Whether it is a part of strings, which are read-only and on the host.
    bool isStringPart;
  };
  using Arrays = std::pmr::vector<nb::object>;

  nb::object call(Operands &operands, Arena &arena) const;
  void runOnSlots(const Operands &operands, Arena &arena, Arrays &arrays) const;
  void runOnHandles(const Operands &operands, Arrays &arrays) const;

  const Function &function;
  /// Whether the function and all its operands are on the host.
  bool takesSlots;
  Pattern positional;
  Pattern named;
  /// The arrays that follow the call's own operands, and their form when the
  /// function was traced.
  nb::handle captured;
  Pattern capturedForm;
  std::vector<Result> results;
  size_t numResultSlots = 0;
  Pattern returned;
};

} // namespace tweeze::python

#endif // TWEEZE_PYTHON_PLAN_H
