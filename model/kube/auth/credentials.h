#pragma once

#include "model/base/backoff.h"
#include "model/base/runclock.h"
#include "model/kube/config/kubeconfig.h"

#include <QPointer>

namespace leaseline::kube {

/// Keeps the user's identity fresh for all requests of a run, with one plugin run at a time.
class Credentials : public QObject {
public:
    using Handler = std::function<void(const Result<Identity, Failure>&)>;

    Credentials(ClusterAccess access, RunClock& clock);

    const Endpoint& api() const { return m_access.api; }
    RunClock& clock() const { return m_clock; }

    /// Calls `handler` at once, or later if a plugin must run and `asker` still exists.
    void get(QObject* asker, Handler handler);

    /// The API server answered 401. Returns whether another try could bring a different identity.
    bool rejected(const Identity& identity);
    void accepted() { m_backoff.reset(); }

    /// Whether a plugin is still at work on the first identity of the run.
    bool isSigningIn() const { return m_refreshing && !m_latest; }

    /// What to do about a 401 that stays.
    QString rejectionAdvice() const;
    /// For a request whose time ran out before `get` answered.
    Failure stillWaiting() const;

private:
    bool isFresh();
    Result<Grant> readFiles();
    void settle(const Result<Grant>& result);

    ClusterAccess m_access;
    RunClock& m_clock;
    std::optional<Result<Grant>> m_latest;
    bool m_stale = false;
    Instant m_notBefore;
    Backoff m_backoff{1s, 30s};
    bool m_refreshing = false;
    std::vector<std::pair<QPointer<QObject>, Handler>> m_waiting;
};

} // namespace leaseline::kube
