#include "runtime/plan_cache.hpp"

namespace weft::runtime {

SharedPlan PlanCache::find_or_compile(DimValues dims, FunctionRef<SharedPlan()> compile) {
  const std::shared_ptr<Entry> entry = entry_for(dims);
  const std::lock_guard lock(entry->compiling);
  if (!entry->plan) entry->plan = compile();
  return entry->plan;
}

std::shared_ptr<PlanCache::Entry> PlanCache::entry_for(DimValues dims) {
  const std::lock_guard lock(mutex_);
  if (const auto known = places_.find(dims); known != places_.end()) {
    entries_.splice(entries_.begin(), entries_, known->second);
    return entries_.front();
  }
  auto entry = std::make_shared<Entry>();
  entry->dims.assign(dims.begin(), dims.end());
  Entries added{entry};  // apart, so that a failure to allocate changes nothing
  places_.emplace(entry->dims, added.begin());
  entries_.splice(entries_.begin(), added);
  if (entries_.size() > capacity_) {
    places_.erase(entries_.back()->dims);
    entries_.pop_back();
  }
  return entry;
}

}  // namespace weft::runtime
