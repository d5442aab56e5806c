#include "model/kube/auth/credentials.h"

#include "model/base/text.h"

#include <QFileInfo>

namespace leaseline::kube {

namespace {

/// As often as kubectl reads a token file again.
constexpr Duration fileLifetime = 1min;

Result<Identity, Failure> outcomeOf(const Result<IssuedIdentity>& issued)
{
    if (issued)
        return issued->identity;
    // The text may quote a path or the PATH variable, which can hold control characters.
    return Failure{.fault = Fault::Denied,
                   .detail = "no credentials: " + printable(issued.error().cause()),
                   .nextStep = printable(issued.error().nextStep),
                   .upstream = true};
}

} // namespace

Credentials::Credentials(ClusterAccess access, RunClock& clock)
    : m_access(std::move(access))
    , m_clock(clock)
{
}

void Credentials::get(QObject* asker, Handler handler)
{
    if (!m_refreshing && isFresh()) {
        handler(outcomeOf(*m_latest));
        return;
    }
    std::erase_if(m_waiting, [](const auto& waiting) { return waiting.first.isNull(); });
    m_waiting.emplace_back(asker, std::move(handler));
    if (std::exchange(m_refreshing, true))
        return;
    if (m_access.exec)
        m_access.exec->run(this, [this](const Result<IssuedIdentity>& result) { finishRefresh(result); });
    else
        finishRefresh(readFiles());
}

bool Credentials::rejected(const Identity& identity)
{
    if (m_refreshing || m_wasRejected || !m_latest || !*m_latest || (*m_latest)->identity != identity)
        return true;
    if (m_clock.now() < m_nextRefreshAllowed)
        return false;
    m_wasRejected = true;
    m_nextRefreshAllowed = m_clock.now() + m_backoff.next();
    return true;
}

QString Credentials::rejectionAdvice() const
{
    if (m_access.user.fields["auth-provider"].isObject())
        return "The OIDC id-token may have expired. Run any kubectl command to renew it; Leaseline reads it again.";
    if (m_access.exec)
        return QString("The API server refuses what %1 gives. Sign in again.").arg(plainLine(m_access.exec->program));
    return "The credentials were not accepted. Renew them in the kubeconfig; Leaseline reads it again.";
}

Failure Credentials::stillWaiting() const
{
    return {.fault = Fault::Timeout,
            .detail =
                "still waiting for the credential plugin " + plainLine(m_access.exec ? m_access.exec->program : ""),
            .nextStep = "Finish its sign-in, in the browser or the terminal.",
            .upstream = true};
}

bool Credentials::isFresh()
{
    if (!m_latest || m_wasRejected)
        return false;
    if (!*m_latest)
        return m_clock.now() < m_nextRefreshAllowed;
    const auto& expiry = (*m_latest)->expiry;
    return !expiry || m_clock.wall() < *expiry;
}

Result<IssuedIdentity> Credentials::readFiles()
{
    // Another program may have renewed the token. If the file no longer names our server,
    // its credentials are not for it.
    if (m_wasRejected && QFileInfo(m_access.user.file).isFile() && QFileInfo(m_access.cluster.file).isFile()) {
        const auto file = ConfigFile::read(m_access.user.file);
        if (file && file->users.contains(m_access.userName)) {
            const auto& ours = m_access.cluster;
            const auto clusters = ours.file == m_access.user.file ? file : ConfigFile::read(ours.file);
            if (clusters && clusters->clusters.value(m_access.clusterName).text("server") == ours.text("server"))
                m_access.user = file->users[m_access.userName];
        }
    }
    const auto identity = readIdentity(m_access.user);
    // A file that is being replaced is no reason to drop credentials that work.
    if (!identity && !(m_latest && *m_latest && !m_wasRejected))
        return identity.error();
    return IssuedIdentity{identity ? *identity : (*m_latest)->identity, m_clock.wall() + fileLifetime};
}

void Credentials::finishRefresh(const Result<IssuedIdentity>& result)
{
    m_latest = result;
    m_wasRejected = m_refreshing = false;
    if (!result)
        m_nextRefreshAllowed = m_clock.now() + m_backoff.next();
    // With a wrong clock, new credentials can seem expired already. The plugin must not run for every request then.
    else if (result->expiry && *result->expiry <= m_clock.wall())
        (*m_latest)->expiry = m_clock.wall() + fileLifetime;

    const auto outcome = outcomeOf(result);
    for (const auto& [asker, handler] : std::exchange(m_waiting, {})) {
        if (asker)
            handler(outcome);
    }
}

} // namespace leaseline::kube
