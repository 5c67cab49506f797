#pragma once
#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/function_ref.hpp"
#include "cpu/plan.hpp"

namespace weft::runtime {

using SharedPlan = std::shared_ptr<const cpu::Plan>;

// The plans for the sizes most recently asked for. Threads may share it: those that want the same
// sizes wait for one compilation, and the others do not wait for it.
class PlanCache {
 public:
  explicit PlanCache(size_t capacity) : capacity_(capacity) {}

  SharedPlan find_or_compile(DimValues dims, FunctionRef<SharedPlan()> compile);

 private:
  struct Entry {
    std::vector<int64_t> dims;
    std::mutex compiling;
    SharedPlan plan;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;
  struct DimsOrder {
    bool operator()(DimValues a, DimValues b) const {
      return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
    }
  };

  std::shared_ptr<Entry> entry_for(DimValues dims);

  size_t capacity_;
  std::mutex mutex_;
  Entries entries_;                                           // the most recent first
  std::map<DimValues, Entries::iterator, DimsOrder> places_;  // by the entries' own dims
};

}  // namespace weft::runtime
