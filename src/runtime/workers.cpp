#include "runtime/workers.hpp"

#include <algorithm>
#include <utility>

namespace widegrid::runtime {
namespace {

constexpr int64_t max_threads = 16;

}  // namespace

Workers::~Workers() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::drain(std::unique_lock<std::mutex>& lock) {
    while (unclaimed_ > 0) {
        const int64_t index = --unclaimed_;
        lock.unlock();
        std::exception_ptr failure;
        try {
            (*task_)(index);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (failure) failure_ = failure;
        if (--unfinished_ == 0) done_.notify_one();
    }
}

void Workers::run(int64_t count, const std::function<void(int64_t)>& task) {
    if (count == 1) {
        task(0);
        return;
    }
    static const int64_t cores = std::thread::hardware_concurrency();
    while (std::ssize(threads_) + 1 < std::min({count, max_threads, cores})) {
        threads_.emplace_back([this] {
            std::unique_lock lock(mutex_);
            while (!stopping_) {
                drain(lock);
                wake_.wait(lock, [this] { return stopping_ || unclaimed_ > 0; });
            }
        });
    }
    std::unique_lock lock(mutex_);
    task_ = &task;
    unclaimed_ = unfinished_ = count;
    wake_.notify_all();
    drain(lock);
    done_.wait(lock, [this] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace widegrid::runtime
