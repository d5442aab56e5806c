#pragma once

#include "model/collect/common/settings.h"
#include "model/feed/feed.h"
#include "model/feed/markfeed.h"
#include "model/kube/config/kubeconfig.h"
#include "ui/latesttask.h"

#include <QTimer>

namespace leaseline::ui {

struct ConnectRequest {
    QString kubeconfig;
    QString context;
    collect::Settings settings;
    /// The first recording's file. Any other goes into the user's data folder.
    QString output;
    /// Plays the demo while there is no cluster at all.
    bool fallsBackToDemo = false;
    /// The command line's Prometheus options, which prefill the import dialog.
    prometheus::Options prometheus;
};

/// What the window shows: one cluster, live, or one recording. Choosing another drops the feed whole, so two
/// clusters can't mix.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(ConnectRequest request);
    ~Session() override;

    /// Starts a new recording; an empty name means the requested context. While the kubeconfig can't be used, it
    /// is read again every few seconds.
    void connectTo(const QString& context = {});
    /// Offers this file's contexts from now on, if it can be read. A recording that is under way goes on.
    void useKubeconfig(const QString& path);
    void open(const QString& path);
    void playDemo();
    /// Shows nothing. A recording is ended and completed in the background.
    void close();
    /// A mark without text is removed.
    void putMark(const Mark& mark);
    void setZone(const QTimeZone& zone);
    void trustSchedulerPods();

    /// Null while there is no cluster or recording to show.
    const feed::Feed* feed() const { return m_feed.get(); }
    bool isRecording() const;
    bool isRecording(const QString& context) const;
    bool isDemo() const;
    /// While a file is being opened, from 0 to 1.
    std::optional<double> progress() const;
    /// Why the wanted cluster has no feed.
    const QString& problem() const { return m_problem; }
    const QStringList& contexts() const { return m_contexts; }
    const ConnectRequest& request() const { return m_request; }

    static QString recordingsFolder();

signals:
    /// The feed, and with it the timeline, has been replaced or dropped.
    void replaced();
    void changed();
    void marksChanged();
    void kubeconfigChosen();
    void markFailed(const leaseline::Mark& mark, const QString& reason);
    /// Something has happened to the file that the user should know of.
    void fileNoticed(const QString& text);
    /// The feed's file has proved to be a recording, or has moved.
    void fileInUse(const QString& path);

private:
    void readKubeconfig();
    void kubeconfigRead(const Result<kube::Kubeconfig>& config, const Result<kube::ClusterAccess>& access);
    void replace(std::unique_ptr<feed::Feed> feed);
    void showRecorded(std::unique_ptr<feed::Feed> feed);
    void feedChanged();

    ConnectRequest m_request;
    /// The context that is wanted, while there is no feed for it yet.
    std::optional<QString> m_wanted;
    std::unique_ptr<feed::Feed> m_feed;
    std::unique_ptr<feed::MarkFeed> m_marks;
    QString m_pathInUse;
    /// The kubeconfig of the cluster that is recorded. Two files may each have a context of one name.
    QString m_recordedKubeconfig;
    /// The command line's addresses and trust are for the kubeconfig that it named.
    bool m_hasOtherKubeconfig = false;
    QTimeZone m_zone;
    QString m_problem;
    QStringList m_contexts;
    QTimer m_retry;
    LatestTask m_kubeconfigReading;
    LatestTask m_kubeconfigChoosing;
};

/// A path in the folder that no file has, made of the context's name and the time.
QString freshPath(const QString& folder, const QString& context, const QString& extension);

} // namespace leaseline::ui
