"""The Analyze workspace: expectations, sweeps and Balance."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QTabWidget

from widgets.analyze.expectations import ExpectationsPage
from widgets.analyze.runs_bar import RunsBar
from widgets.analyze.sweeps import SweepPage
from widgets.balance.page import BalancePage
from widgets.common import column, holding
from widgets.document import Document


class AnalyzeWorkspace(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.bar = RunsBar()
        self.tabs = QTabWidget()
        # Before the pages hear of it, so that they forget the last results of the old project too.
        document.replaced.connect(self.bar.stop)
        document.replaced.connect(lambda: self.bar.status.setText(""))
        self.expectations = ExpectationsPage(document, self.bar)
        self.sweeps = SweepPage(document, self.bar)
        self.balance = BalancePage(document, self.bar)
        self.tabs.addTab(self.expectations, "Expectations")
        self.tabs.addTab(self.sweeps, "Sweep")
        self.tabs.addTab(self.balance, "Balance")
        self.setCentralWidget(holding(column(self.tabs, self.bar, margin=4, spacing=0)))

    def find_win_rate(self, scenario: str) -> None:
        self.tabs.setCurrentWidget(self.sweeps)
        self.sweeps.find_win_rate(scenario)
