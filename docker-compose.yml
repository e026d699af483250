# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env && docker compose up
name: nightdesk

x-nightdesk: &nightdesk
  build:
    context: .
    dockerfile: backend/Dockerfile
  environment:
    NIGHTDESK_DATABASE_URL: postgresql://nightdesk:${POSTGRES_PASSWORD:?Set it in .env, with letters and digits only}@postgres/nightdesk
    NIGHTDESK_REDIS_URL: redis://valkey
    NIGHTDESK_LOG_FORMAT: json
    NIGHTDESK_METRICS_TOKEN: ${NIGHTDESK_METRICS_TOKEN:-}
    NIGHTDESK_PING_URL: ${NIGHTDESK_PING_URL:-}
    NIGHTDESK_PUBLIC_URL: ${NIGHTDESK_PUBLIC_URL:-http://localhost:${NIGHTDESK_PORT:-8420}}
    NIGHTDESK_S3_URL: ${NIGHTDESK_S3_URL:-}
    NIGHTDESK_S3_ENDPOINT: ${NIGHTDESK_S3_ENDPOINT:-}
    NIGHTDESK_S3_REGION: ${NIGHTDESK_S3_REGION:-}
    NIGHTDESK_S3_ACCESS_KEY_ID: ${NIGHTDESK_S3_ACCESS_KEY_ID:-}
    NIGHTDESK_S3_SECRET_ACCESS_KEY: ${NIGHTDESK_S3_SECRET_ACCESS_KEY:-}
  volumes:
    - files:/data
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, jit=off]
    environment:
      POSTGRES_USER: nightdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env, with letters and digits only}
      POSTGRES_INITDB_ARGS: --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP: the server that runs during first set-up listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=nightdesk]
      interval: 3s
      retries: 20
    restart: unless-stopped

  valkey:
    image: valkey/valkey:9
    # It only wakes things up, so it keeps nothing.
    command: [valkey-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 3s
      retries: 20
    restart: unless-stopped

  api:
    <<: *nightdesk
    command: [serve, --no-worker]
    ports:
      - ${NIGHTDESK_HOST:-127.0.0.1}:${NIGHTDESK_PORT:-8420}:8420
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8420/readyz')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *nightdesk
    command: [worker]
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      # ARQ renews this key for as long as a worker polls.
      test: [CMD, python, -c, "import redis; assert redis.Redis('valkey').exists('nightdesk:jobs:health-check')"]
      interval: 30s
      start_period: 30s

volumes:
  database:
  files:
