#pragma once

#include <QProcess>
#include <QTimer>

namespace leaseline::app {

/// The load test that `record` runs. It shares Leaseline's stdin, stdout and stderr.
class WrappedCommand : public QObject {
    Q_OBJECT

public:
    /// The program, then its arguments.
    WrappedCommand(const QStringList& words, const QString& recording);

    bool exists() const;
    /// The program's name without its arguments, which may hold secrets.
    QString name() const;
    void start() { m_process.start(); }
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    /// Passes the signal on, and kills it if it has not ended half a minute later.
    void interrupt(int signal);

signals:
    /// The status is what a shell would give: 128 plus the number of a signal that ended it, or 126 if it could not
    /// start.
    void ended(int status);

private:
    QProcess m_process;
};

} // namespace leaseline::app
