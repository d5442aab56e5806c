#pragma once

#include <QString>

#include <utility>
#include <variant>

namespace leaseline {

/// A failure that a user must read.
struct Error {
    /// The cause, then what to do about it.
    QString message;
    /// The end of `message` that says what to do. Only `advising` sets it, for callers that show the two apart.
    QString nextStep;

    static Error advising(const QString& cause, const QString& nextStep) { return {cause + ". " + nextStep, nextStep}; }
    /// `message` without `nextStep`.
    QString cause() const { return nextStep.isEmpty() ? message : message.chopped(nextStep.size() + 2); }
    Error prefixed(const QString& prefix) const { return {prefix + message, nextStep}; }
};

/// A value, or the reason why there is none.
template <typename T, typename E = Error>
class [[nodiscard]] Result {
public:
    Result(T value)
        : m_state(std::in_place_index<0>, std::move(value))
    {
    }
    Result(E error)
        : m_state(std::in_place_index<1>, std::move(error))
    {
    }

    explicit operator bool() const { return m_state.index() == 0; }
    T& operator*() { return std::get<0>(m_state); }
    const T& operator*() const { return std::get<0>(m_state); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const E& error() const { return std::get<1>(m_state); }

private:
    std::variant<T, E> m_state;
};

} // namespace leaseline
