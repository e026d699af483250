import pytest
from sqlalchemy import inspect, select

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.reports.models import Report
from nightdesk.domain.runs.models import Run
from nightdesk.domain.snapshots import Snapshots


def values_of(row):
    return {
        name: values_of(value) if isinstance(value, InWorkspace) else value
        for name, value in vars(row).items()
        if not name.startswith("_")
    }


@pytest.mark.parametrize("model", [Run, Report, Issue])
async def test_a_snapshot_holds_what_a_session_would_load_and_cannot_be_changed(desk, cast, model):
    await cast.agent.submit()
    await cast.agent.file()
    query = select(model).filter_by(workspace_id=cast.workspace_id)
    async with desk.read() as uow:
        [snapshot] = await Snapshots(model, query).read(uow)
        assert values_of(snapshot) == values_of(await uow.db.scalar(query))
    with pytest.raises(AttributeError):
        snapshot.status = None


def test_every_column_is_named_as_its_attribute_is():
    for mapper in InWorkspace.registry.mappers:
        assert all(name == column.name for name, column in inspect(mapper).columns.items())
