FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends rclone \
    && rm -r /var/lib/apt/lists/*
COPY deploy/requirements.txt /src/requirements.txt
RUN python -m venv /opt/fleetodds \
    && /opt/fleetodds/bin/pip install --no-cache-dir --requirement /src/requirements.txt
COPY pyproject.toml README.md LICENSE /src/
COPY bot /src/bot
COPY model /src/model
COPY storage /src/storage
RUN /opt/fleetodds/bin/pip install --no-cache-dir --no-deps /src \
    && useradd --uid 10001 --no-create-home --home-dir /data fleetodds \
    && install --directory --owner fleetodds --mode 700 /data

ENV PATH=/opt/fleetodds/bin:$PATH FLEETODDS_DB=/data/fleetodds.db MPLCONFIGDIR=/tmp/matplotlib
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=2m --timeout=30s --start-period=2m CMD ["fleetodds", "health"]
ENTRYPOINT ["fleetodds"]
CMD ["serve"]
