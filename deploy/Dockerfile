# From the repository's root: docker build --file deploy/Dockerfile --tag warrant .
FROM python:3.13-slim-trixie AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/warrant UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.13-slim-trixie
# For backup and restore. These programs must be at least as new as the server.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/warrant warrant \
    && install --directory --owner warrant --mode 700 /backups
COPY --from=build /opt/warrant /opt/warrant
ENV PATH=/opt/warrant/bin:$PATH WARRANT_HOME=/var/lib/warrant PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/warrant
EXPOSE 8000
ENTRYPOINT ["warrant"]
CMD ["serve", "--host", "0.0.0.0"]
