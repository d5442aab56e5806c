#pragma once

#include "model/base/backoff.h"
#include "model/base/runclock.h"
#include "model/kube/config/kubeconfig.h"

#include <QPointer>

namespace leaseline::kube {

/// Gives every request of a run the user's token or certificate, and renews them when they expire or are rejected. At
/// most one credential plugin runs at a time.
class Credentials : public QObject {
public:
    using Handler = std::function<void(const Result<Identity, Failure>&)>;

    Credentials(ClusterAccess access, RunClock& clock);

    const Endpoint& api() const { return m_access.api; }
    RunClock& clock() const { return m_clock; }

    /// Calls `handler` at once, unless a plugin must run first. It is not called if `asker` has been deleted by then.
    void get(QObject* asker, Handler handler);

    /// The API server answered 401. Returns whether another try could bring a different identity.
    bool rejected(const Identity& identity);
    void accepted() { m_backoff.reset(); }

    /// Whether a plugin is still at work on the first identity of the run.
    bool isSigningIn() const { return m_refreshing && !m_latest; }

    /// The next step when renewed credentials get a 401 too.
    QString rejectionAdvice() const;
    /// The failure of a request whose time ran out before `get` answered.
    Failure stillWaiting() const;

    /// If set, it is told of each request that the API server may have worked on, by its path and query.
    std::function<void(const QString& target, Instant sent)> apiRequestEnded;

private:
    bool isFresh();
    Result<IssuedIdentity> readFiles();
    void finishRefresh(const Result<IssuedIdentity>& result);

    ClusterAccess m_access;
    RunClock& m_clock;
    std::optional<Result<IssuedIdentity>> m_latest;
    bool m_wasRejected = false;
    Instant m_nextRefreshAllowed;
    Backoff m_backoff{1s, 30s};
    bool m_refreshing = false;
    std::vector<std::pair<QPointer<QObject>, Handler>> m_waiting;
};

} // namespace leaseline::kube
