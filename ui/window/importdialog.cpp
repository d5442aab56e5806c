#include "ui/window/importdialog.h"

#include "model/base/text.h"
#include "model/feed/importer.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace leaseline::ui {

ImportDialog::ImportDialog(const Session& session, QWidget* parent)
    : QDialog(parent)
    , m_session(session)
    , m_remark(new QLabel(
          "The range becomes a recording in your data folder. A service is reached through the chosen context."))
{
    setWindowTitle("Import from Prometheus");
    setMinimumWidth(640);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(18, 16, 18, 14);
    form->setSpacing(9);
    const auto& known = session.request().prometheus;
    for (const auto& [name, value, hint] : std::initializer_list<std::tuple<const char*, QString, const char*>>{
             {"Store", known.location.contains('@') ? QString() : known.location,
              "http://localhost:9090, or NAMESPACE/SERVICE:PORT"},
             {"From", "-1h", "2030-01-01T10:00:00Z, or a time ago such as -2h"},
             {"To", "now", "in the same forms, or now"},
             {"Selector", known.selector, "for a store with many clusters: cluster=\"perf\""},
             {"Headers", known.headers.join(" ; "), "X-Scope-OrgID: perf ; Another: value"},
             {"CA file", known.caFile, ""},
             {"Token file", known.tokenFile, ""},
             {"User", known.user, "for basic authentication"},
             {"Password file", known.passwordFile, ""}}) {
        auto* field = m_fields[name] = new QLineEdit(value);
        field->setAccessibleName(name);
        field->setPlaceholderText(hint);
        form->addRow(name, field);
    }
    m_remark->setAccessibleName("Remark");
    m_remark->setTextFormat(Qt::PlainText);
    m_remark->setWordWrap(true);
    m_remark->setMinimumHeight(40);
    auto* buttons = new QDialogButtonBox;
    buttons->addButton("Import", QDialogButtonBox::AcceptRole)->setDefault(true);
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    form->addRow(m_remark);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QString ImportDialog::text(const QString& field) const
{
    return m_fields.at(field)->text().trimmed();
}

void ImportDialog::accept()
{
    const auto request = feed::importRequestFrom({text("Store"), text("CA file"), text("Token file"), text("User"),
                                                  text("Password file"),
                                                  text("Headers").split(" ; ", Qt::SkipEmptyParts), text("Selector")},
                                                 text("From"), text("To"));
    if (!request) {
        m_remark->setText(printable(request.error().message));
        return;
    }

    m_remark->clear();
    m_path = freshPath(Session::recordingsFolder(), "import", "leaseline");
    const auto context =
        m_session.isRecording() ? m_session.feed()->timeline().run.context : m_session.request().context;
    m_plan = {{false,
               [request, context, path = m_path,
                kubeconfig = m_session.request().kubeconfig](Output& output) -> std::optional<Error> {
                   auto whole = *request;
                   if (whole.address.isService()) {
                       const auto access = kube::loadAccess(kubeconfig, context);
                       if (!access)
                           return access.error();
                       whole.cluster = *access;
                   }
                   QDir().mkpath(QFileInfo(path).path());
                   const auto notes = feed::importRecording(whole, path, [&](double share) {
                       output.stepDone = share;
                       return !output.isCancelled;
                   });
                   if (!notes)
                       return notes.error();
                   output.warnings = notes->mid(1);
                   return std::nullopt;
               }}};
    QDialog::accept();
}

} // namespace leaseline::ui
