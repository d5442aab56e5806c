#include "ui/session.h"

#include "model/base/text.h"
#include "model/feed/filefeed.h"
#include "model/feed/livefeed.h"
#include "model/feed/playbackfeed.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace leaseline::ui {

namespace {

std::unique_ptr<feed::Feed> demoFeed()
{
    // tests/lab/record-demo puts a failover soon after this.
    return std::make_unique<feed::PlaybackFeed>(":/demo.leaseline", 200s);
}

} // namespace

Session::Session(ConnectRequest request)
    : m_request(std::move(request))
{
    m_retry.setSingleShot(true);
    m_retry.setInterval(2s);
    connect(&m_retry, &QTimer::timeout, this, &Session::readKubeconfig);
}

Session::~Session() = default;

void Session::connectTo(const QString& context)
{
    m_wanted = context.isEmpty() ? m_request.context : context;
    replace(nullptr);
    readKubeconfig();
}

void Session::useKubeconfig(const QString& path)
{
    m_kubeconfigChoosing.run([path] { return kube::Kubeconfig::load(path); },
                             [this, path](const Result<kube::Kubeconfig>& config) {
                                 if (!config || config->contexts().isEmpty()) {
                                     emit fileNoticed(config ? path + " has no contexts. Choose another kubeconfig."
                                                             : config.error().message);
                                     return;
                                 }
                                 m_kubeconfigReading.cancel();
                                 m_retry.stop();
                                 m_wanted.reset();
                                 m_problem.clear();
                                 m_hasOtherKubeconfig = true;
                                 m_request.kubeconfig = path;
                                 m_request.context.clear();
                                 m_contexts = config->contexts();
                                 emit kubeconfigChosen();
                             });
}

void Session::open(const QString& path)
{
    showRecorded(std::make_unique<feed::FileFeed>(path));
}

void Session::playDemo()
{
    showRecorded(demoFeed());
}

void Session::close()
{
    m_kubeconfigReading.cancel();
    m_wanted.reset();
    m_retry.stop();
    replace(nullptr);
}

void Session::showRecorded(std::unique_ptr<feed::Feed> feed)
{
    m_kubeconfigReading.cancel();
    m_wanted.reset();
    replace(std::move(feed));
    // The Cluster menu still offers the contexts.
    if (m_contexts.isEmpty())
        readKubeconfig();
}

void Session::putMark(const Mark& mark)
{
    if (m_marks)
        m_marks->put(mark);
    else
        emit markFailed(
            mark, "A mark is kept in the recording, which can't be written. Mend that, or record to another place.");
}

void Session::setZone(const QTimeZone& zone)
{
    m_zone = zone;
    if (m_feed)
        m_feed->setZone(zone);
}

void Session::trustSchedulerPods()
{
    if (auto* live = qobject_cast<feed::LiveFeed*>(m_feed.get()))
        live->tell(&collect::Collection::trustSchedulerPods);
}

bool Session::isRecording() const
{
    return qobject_cast<feed::LiveFeed*>(m_feed.get()) != nullptr;
}

bool Session::isRecording(const QString& context) const
{
    return isRecording() && m_recordedKubeconfig == m_request.kubeconfig
           && m_feed->timeline().run.context == plainLine(context);
}

bool Session::isDemo() const
{
    return qobject_cast<feed::PlaybackFeed*>(m_feed.get()) != nullptr;
}

std::optional<double> Session::progress() const
{
    const auto* file = qobject_cast<feed::FileFeed*>(m_feed.get());
    return file != nullptr ? file->progress() : std::nullopt;
}

QString Session::recordingsFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/leaseline/recordings";
}

void Session::readKubeconfig()
{
    m_retry.stop();
    m_kubeconfigReading.run(
        [path = m_request.kubeconfig, context = m_wanted] {
            const auto config = kube::Kubeconfig::load(path);
            const auto access = !config ? config.error() : context ? config->access(*context) : Error();
            return std::pair(config, access);
        },
        [this](const auto& read) { kubeconfigRead(read.first, read.second); });
}

void Session::kubeconfigRead(const Result<kube::Kubeconfig>& config, const Result<kube::ClusterAccess>& access)
{
    if (config)
        m_contexts = config->contexts();
    if (!m_wanted || !access) {
        if (m_wanted) {
            if (m_request.fallsBackToDemo && !m_feed
                && (config ? config->contexts().isEmpty() : !kube::Kubeconfig::exists()))
                replace(demoFeed());
            m_problem = access.error().message;
            m_retry.start();
        }
        emit changed();
        return;
    }

    // Addresses and trust that were given for one cluster must never meet another's credentials or data.
    if (m_request.context.isEmpty())
        m_request.context = config->currentContext().isEmpty() ? access->context : config->currentContext();
    auto settings = m_request.settings;
    if (access->context != m_request.context || m_hasOtherKubeconfig) {
        settings.schedulerUrls.clear();
        settings.prometheus.reset();
        settings.insecureSchedulerTls = false;
        settings.trustedPods.clear();
    }
    auto path = std::exchange(m_request.output, {});
    if (path.isEmpty()) {
        QDir().mkpath(recordingsFolder());
        path = freshPath(recordingsFolder(), access->context, "leaseline");
    }
    auto live = std::make_unique<feed::LiveFeed>(path);
    connect(live.get(), &feed::LiveFeed::fileNews, this, &Session::fileNoticed);
    live->start(*access, settings);
    m_recordedKubeconfig = m_request.kubeconfig;
    m_wanted.reset();
    replace(std::move(live));
}

void Session::replace(std::unique_ptr<feed::Feed> feed)
{
    if (auto* live = qobject_cast<feed::LiveFeed*>(m_feed.get()))
        live->sampleWhenDestroyed();
    m_feed = std::move(feed);
    m_marks.reset();
    m_pathInUse.clear();
    m_problem.clear();
    if (m_feed) {
        m_feed->setZone(m_zone);
        connect(m_feed.get(), &feed::Feed::changed, this, &Session::feedChanged);
    }
    emit replaced();
}

void Session::feedChanged()
{
    // Marks are never written to a file that is damaged, or that this run did not create.
    if (!m_marks && m_feed->hasUsableFile()) {
        m_marks = std::make_unique<feed::MarkFeed>(m_feed->path());
        connect(m_marks.get(), &feed::MarkFeed::failed, this, &Session::markFailed);
        connect(m_marks.get(), &feed::MarkFeed::damaged, this, &Session::fileNoticed);
        connect(m_marks.get(), &feed::MarkFeed::changed, this, [this](const Marks& marks) {
            m_feed->setMarks(marks);
            emit marksChanged();
        });
    }
    if (m_marks && !isDemo() && std::exchange(m_pathInUse, m_feed->path()) != m_feed->path())
        emit fileInUse(m_pathInUse);
    emit changed();
}

QString freshPath(const QString& folder, const QString& context, const QString& extension)
{
    static const QRegularExpression unsafe("[^A-Za-z0-9_-]+");
    const QString stem = QDir(folder).filePath(QString(context).replace(unsafe, "_").right(60)
                                               + QDateTime::currentDateTimeUtc().toString("-yyyyMMdd-HHmmss"));
    QString path = stem + '.' + extension;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = stem + QString("-%1.").arg(number) + extension;
    return path;
}

} // namespace leaseline::ui
