# Copy example.env to .env and fill it in. docs/guides/operations.md has the rest.
name: warrant

x-warrant: &warrant
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  # Connections, the model and any other setting.
  env_file: .env
  environment:
    DATABASE_URL: postgresql://warrant:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres:5432/warrant
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379/0
    WARRANT_SECRET_KEY: ${WARRANT_SECRET_KEY:?set it in deploy/.env}
    WARRANT_PUBLIC_URL: ${WARRANT_PUBLIC_URL:?set it in deploy/.env}
  volumes: ["backups:/backups"]

x-running: &running
  <<: *warrant
  restart: unless-stopped
  # Longer than Warrant's own 60 seconds to drain.
  stop_grace_period: 70s
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    # Each web or worker process may use 8.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: warrant
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, warrant]
      interval: 5s
      retries: 12

  redis:
    image: redis:8
    restart: unless-stopped
    # It holds only wake-ups, so nothing is saved.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

  migrate:
    <<: *warrant
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *running
    command: [serve, --host, 0.0.0.0]
    # Loopback only: a proxy that speaks HTTPS belongs in front.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *running
    command: [worker]
    healthcheck:
      test: [CMD-SHELL, 'find "$$WARRANT_HOME/worker_alive" -mmin -1 | grep -q .']
      interval: 10s
      start_period: 30s

volumes:
  postgres:
  backups:
