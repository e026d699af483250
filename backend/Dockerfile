# From the repository's root: docker build -f backend/Dockerfile .
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/nightdesk && /opt/nightdesk/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --create-home nightdesk \
    && install -d -m 700 -o nightdesk -g nightdesk /data
COPY --from=build /opt/nightdesk /opt/nightdesk
ENV PATH=/opt/nightdesk/bin:$PATH \
    NIGHTDESK_DATA_DIR=/data \
    NIGHTDESK_HOST=0.0.0.0
USER 10001
VOLUME /data
EXPOSE 8420
ENTRYPOINT ["nightdesk"]
CMD ["serve"]
