#include "ui/window/reportdialog.h"

#include "model/base/text.h"
#include "model/feed/filefeed.h"
#include "ui/drawing.h"
#include "ui/widgets/reportpreview.h"
#include "ui/window/recordingdialogs.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollArea>

namespace leaseline::ui {

using report::Comparison;

namespace {

constexpr std::array reportFormats{Format::Pdf, Format::Html, Format::Markdown};

Result<Span> baselineRangeFor(const ReportDialog::Choice& choice, const Timeline& judged, const Timeline& baseline)
{
    if (!choice.phase.isEmpty()) {
        const auto phases = baseline.phasesIn(baseline.whole());
        const auto found = std::ranges::find(phases, choice.phase, &Phase::name);
        return found != phases.end() ? Result<Span>(found->span) : Error{"has no phase of that name"};
    }
    const Span range = choice.range == judged.whole()
                           ? baseline.whole()
                           : Span{choice.range.from, std::min(choice.range.to, baseline.end)};
    return range.length() > 0s ? Result<Span>(range) : Error{"ends before that range"};
}

} // namespace

ReportDialog::ReportDialog(const Preferences& preferences, QWidget* parent)
    : QDialog(parent)
    , m_preferences(preferences)
    , m_title(new QLineEdit)
    , m_note(new QPlainTextEdit)
    , m_range(new QComboBox)
    , m_requirements(new QPlainTextEdit)
    , m_baseline(new QPushButton)
    , m_format(new QComboBox)
    , m_paper(new QComboBox)
    , m_path(new QLineEdit)
    , m_remark(new QLabel)
    , m_save(new QPushButton)
    , m_preview(new ReportPreview(preferences.theme()))
{
    setWindowTitle("Report");
    auto* fields = new QWidget;
    fields->setLayout(createForm());
    fields->setFixedWidth(400);
    auto* pages = new QScrollArea;
    pages->setAccessibleName("Pages");
    pages->setFrameShape(QFrame::NoFrame);
    pages->setWidgetResizable(true);
    pages->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    pages->setWidget(m_preview);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(fields);
    row->addWidget(pages, 1);
    resize(sizeOnScreen(*this).boundedTo({1230, 1000}));

    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &ReportDialog::prepare);
    connect(m_title, &QLineEdit::textChanged, this, &ReportDialog::changed);
    for (auto* edit : {m_note, m_requirements})
        connect(edit, &QPlainTextEdit::textChanged, this, &ReportDialog::changed);
    for (auto* box : {m_range, m_paper})
        connect(box, &QComboBox::currentIndexChanged, this, &ReportDialog::changed);
    connect(m_format, &QComboBox::currentIndexChanged, this, [this] { m_path->setText(path()); });
    connect(m_path, &QLineEdit::textChanged, this, &ReportDialog::check);
    connect(m_baseline, &QPushButton::clicked, this,
            [this] { setBaseline(m_baselinePaths.isEmpty() ? askForBaseline(this, m_preferences) : QStringList()); });
    setBaseline({});
}

QFormLayout* ReportDialog::createForm()
{
    m_title->setPlaceholderText("The question that the test asked");
    m_note->setPlaceholderText("Your conclusion, for the top of the first page");
    m_requirements->setPlaceholderText(
        "One on each line, such as\ncount(incidents) == 0\npodStartup.p99 <= baseline + 10%");
    m_requirements->setMaximumHeight(76);
    m_note->setMaximumHeight(130);
    for (auto* edit : {m_note, m_requirements})
        edit->setTabChangesFocus(true);
    m_range->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_baseline->setAutoDefault(false);
    m_format->addItems({"PDF", "HTML", "Markdown"});
    m_paper->addItems({"A4", "Letter"});
    m_paper->setCurrentIndex(
        QLocale::system().territory() == QLocale::UnitedStates || QLocale::system().territory() == QLocale::Canada ? 1
                                                                                                                   : 0);
    m_remark->setAccessibleName("Remark");
    m_remark->setTextFormat(Qt::PlainText);
    m_remark->setWordWrap(true);
    m_remark->setAlignment(Qt::AlignTop);
    m_remark->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);

    auto* form = new QFormLayout;
    form->setContentsMargins(16, 16, 16, 14);
    form->setSpacing(9);
    for (const auto& [label, field] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"&Title", m_title},
                                                                 {"&Note", m_note},
                                                                 {"&Range", m_range},
                                                                 {"Re&quire", m_requirements},
                                                                 {"Base&line", m_baseline},
                                                                 {"&Format", m_format},
                                                                 {"&Paper", m_paper},
                                                                 {"Save &as", m_path}}) {
        field->setAccessibleName(QString(label).remove('&'));
        form->addRow(label, field);
    }
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(m_save, QDialogButtonBox::AcceptRole);
    buttons->addButton("Cancel", QDialogButtonBox::RejectRole);
    connect(buttons->addButton("&Browse…", QDialogButtonBox::ResetRole), &QPushButton::clicked, this, [this] {
        if (const auto chosen =
                QFileDialog::getSaveFileName(this, "Save as", path(), {}, nullptr, QFileDialog::DontConfirmOverwrite);
            !chosen.isEmpty())
            m_path->setText(chosen);
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form->addRow(m_remark);
    form->addRow(buttons);
    return form;
}

void ReportDialog::offer(std::shared_ptr<const Timeline> timeline, std::vector<Choice> choices, ExportOptions options)
{
    m_timeline = std::move(timeline);
    m_choices = std::move(choices);
    m_options = std::move(options);
    m_range->clear();
    for (const auto& choice : m_choices)
        m_range->addItem(choice.description);
    m_path->setText(m_options.path);
    m_path->setText(path());
    m_save->setDefault(true);
    changed();
    m_rest.start(0ms);
}

void ReportDialog::setBaseline(const QStringList& paths)
{
    m_baselinePaths = paths;
    m_loaded = std::make_shared<Loaded>();
    m_baseline->setText(paths.isEmpty() ? "Choose runs…"
                                        : "Remove "
                                              + escapeAmpersands(fontMetrics().elidedText(
                                                  listSome(Comparison::namesOf(paths), 2), Qt::ElideMiddle, 220)));
    changed();
}

QString ReportDialog::path() const
{
    auto path = m_path->text().trimmed();
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    if (const auto suffix = QFileInfo(path).suffix(); formatNamed(suffix))
        path.chop(suffix.size() + 1);
    // The format's extension is always added, so that a report can't overwrite a recording.
    return path.isEmpty() ? path
                          : path + '.' + formats.at(size_t(reportFormats.at(size_t(m_format->currentIndex())))).name;
}

ExportOptions ReportDialog::options() const
{
    auto options = m_options;
    options.format = reportFormats.at(size_t(m_format->currentIndex()));
    options.path = path();
    options.paper = Paper(m_paper->currentIndex());
    return options;
}

ExportPlan ReportDialog::plan() const
{
    auto chosen = options();
    chosen.report = **m_request;
    return planExport(m_timeline, m_choices.at(size_t(m_range->currentIndex())).range, chosen);
}

void ReportDialog::changed()
{
    m_request.reset();
    m_preparing.cancel();
    if (m_timeline != nullptr)
        m_rest.start(250ms);
    check();
}

void ReportDialog::prepare()
{
    const auto make = [request = report::ReportRequest{m_title->text(), m_note->toPlainText()},
                       lines = m_requirements->toPlainText().split('\n'), paths = m_baselinePaths, loaded = m_loaded,
                       timeline = m_timeline, choice = m_choices.at(size_t(m_range->currentIndex())),
                       name = m_options.runName]() -> Result<Prepared> {
        auto whole = request;
        const auto requirements =
            report::Requirement::parseAll(lines.filter(QRegularExpression("\\S")), !paths.isEmpty());
        if (const auto problem = requirements ? request.problem() : Error{requirements.error().message.section(' ', 1)})
            return *problem;
        if (paths.size() >= Comparison::mostRuns)
            return Error{QString("A baseline may have at most %1 runs. Choose fewer.").arg(Comparison::mostRuns - 1)};
        whole.requirements = *requirements;
        const auto names = Comparison::namesOf(paths);
        for (const auto& path : paths) {
            if (!loaded->contains(path)) {
                const auto analyzer = feed::loadRecording(path);
                if (!analyzer)
                    return analyzer.error();
                (*loaded)[path] = {*analyzer, &(*analyzer)->timeline()};
            }
            const auto range = baselineRangeFor(choice, *timeline, *loaded->at(path));
            if (!range)
                return Error{path + ' ' + range.error().message + ". Choose another range, or another baseline."};
            whole.baseline.push_back({names.at(std::ssize(whole.baseline)), loaded->at(path), *range});
        }
        return Prepared{whole, report::reportOf({name, timeline, choice.range}, whole)};
    };
    m_preparing.run(make, [this](const Result<Prepared>& prepared) { showPrepared(prepared); });
}

void ReportDialog::showPrepared(const Result<Prepared>& prepared)
{
    m_request = prepared ? Result<report::ReportRequest>(prepared->request) : prepared.error();
    if (prepared)
        m_preview->showSheets(sheetsOf(prepared->report, m_timeline, options()));
    check();
}

void ReportDialog::check()
{
    const bool replaces = QFileInfo::exists(path());
    m_remark->setText(m_request && !*m_request ? printable(m_request->error().message)
                      : path().isEmpty()       ? "Say where to save it."
                      : replaces               ? "That file exists, and will be replaced."
                                               : "");
    m_remark->setAccessibleDescription(m_remark->text());
    m_save->setText(replaces ? "Replace" : "Save");
    m_save->setEnabled(m_request && *m_request && !path().isEmpty());
}

} // namespace leaseline::ui
