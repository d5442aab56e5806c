#pragma once

#include "model/kube/config/kubeconfig.h"
#include "tests/support/fakes/relay.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

namespace leaseline::test {

/// A real control plane for the life of this object. It also ends if the test is killed.
class Lab {
public:
    /// The options of `lab up`. The version is 1.34 unless they name another.
    explicit Lab(const QStringList& options = {});

    /// Why it is not up; empty if it is.
    const QString& problem() const { return m_problem; }
    /// This machine lacks what the lab needs, and this is not CI.
    bool mayBeSkipped() const { return m_mayBeSkipped; }

    QString file(const QString& name) const { return m_folder.filePath("lab/" + name); }
    QString kubeconfig() const { return file("kubeconfig"); }
    kube::ClusterAccess access() const;
    /// The same, by way of a plain relay to `access().api.base`.
    kube::ClusterAccess accessThrough(const Relay& relay) const;
    /// For the test's own files.
    QString scratch(const QString& name) const { return m_folder.filePath(name); }

    std::unique_ptr<Program> start(const QStringList& command) const;
    /// Gives the command's output. If the command fails, so does the test.
    QString run(const QStringList& command) const;
    QJsonObject json(const QStringList& command) const;
    /// Starts a store by the lab's command for it, and gives its URL. If there is none to be had, `problem` says so.
    QString addStore(const QString& command, const QStringList& options = {});
    QString addPrometheus(const QStringList& options = {}) { return addStore("prometheus", options); }
    /// Applies a YAML text.
    void apply(const QByteArray& manifest) const;

    Program& supervisor() { return *m_supervisor; }

private:
    void noteFailure(Program& program, const QString& what);

    QTemporaryDir m_folder;
    std::unique_ptr<Program> m_supervisor;
    QString m_problem;
    bool m_mayBeSkipped = false;
};

} // namespace leaseline::test

#define REQUIRE_LAB(lab)                                                                                               \
    do {                                                                                                               \
        if ((lab).mayBeSkipped()) {                                                                                    \
            leaseline::test::noteSkip();                                                                               \
            QSKIP(qPrintable((lab).problem()));                                                                        \
        }                                                                                                              \
        QVERIFY2((lab).problem().isEmpty(), qPrintable((lab).problem()));                                              \
    } while (false)
