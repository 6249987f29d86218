BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('a8f7c2d654e9');
CREATE TABLE "assessments" (
	assessment_id VARCHAR(50) NOT NULL, 
	trace_id VARCHAR(50) NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	assessment_type VARCHAR(20) NOT NULL, 
	value TEXT NOT NULL, 
	error TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	source_type VARCHAR(50) NOT NULL, 
	source_id VARCHAR(250), 
	run_id VARCHAR(32), 
	span_id VARCHAR(50), 
	rationale TEXT, 
	overrides VARCHAR(50), 
	valid BOOLEAN NOT NULL, 
	assessment_metadata TEXT, 
	experiment_id INTEGER, 
	trace_timestamp_ms BIGINT, 
	aggregate_value FLOAT, 
	is_numeric_value BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT assessments_pk PRIMARY KEY (assessment_id), 
	CONSTRAINT fk_assessments_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE budget_policies (
	budget_policy_id VARCHAR(36) NOT NULL, 
	budget_unit VARCHAR(32) NOT NULL, 
	budget_amount FLOAT NOT NULL, 
	duration_unit VARCHAR(32) NOT NULL, 
	duration_value INTEGER NOT NULL, 
	target_scope VARCHAR(32) NOT NULL, 
	budget_action VARCHAR(32) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, target_value VARCHAR(255), 
	CONSTRAINT budget_policies_pk PRIMARY KEY (budget_policy_id)
);
CREATE TABLE "datasets" (
	dataset_uuid VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	digest VARCHAR(36) NOT NULL, 
	dataset_source_type VARCHAR(36) NOT NULL, 
	dataset_source TEXT NOT NULL, 
	dataset_schema TEXT, 
	dataset_profile TEXT, 
	CONSTRAINT dataset_pk PRIMARY KEY (experiment_id, name, digest), 
	CONSTRAINT fk_datasets_experiment_id_experiments FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
INSERT INTO "datasets" VALUES('945118bf0890493aac99706f7b4554d0',1,'generated-papers','b60c73cb2b0d49220b9d46e55e176cbed79d','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('e296e54c0bb64f6ea4306e765610348f',1,'generated-forum','30de00166eaa54a20b1c49b6a4c2b96ee04e','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('92a3c159e1d5491a98e9632abb090735',2,'generated-papers','b60c73cb2b0d49220b9d46e55e176cbed79d','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('b1b82ed056b74202a526fe1d76f2f746',2,'generated-forum','30de00166eaa54a20b1c49b6a4c2b96ee04e','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('8650854c10854ac4ad19b210cc6582a6',2,'generated-citations','c01f4abbccd5bf03584e4dec74330261cf5b','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('d7cf51d2d79a45cb819e0039af6fa4ec',2,'generated-social','977c37c59509654b40680f4396fddb30a8d5','code','{"tags": {}}',NULL,NULL);
INSERT INTO "datasets" VALUES('660a0d454bc1428389bf6783c3cd1e8b',2,'generated-accounts','064760c401d9bbd363103d93fa4fa81d60a1','code','{"tags": {}}',NULL,NULL);
CREATE TABLE endpoint_bindings (
	endpoint_id VARCHAR(36) NOT NULL, 
	resource_type VARCHAR(50) NOT NULL, 
	resource_id VARCHAR(255) NOT NULL, 
	created_at BIGINT NOT NULL, 
	created_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), display_name VARCHAR(255), 
	CONSTRAINT endpoint_bindings_pk PRIMARY KEY (endpoint_id, resource_type, resource_id), 
	CONSTRAINT fk_endpoint_bindings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_model_mappings (
	mapping_id VARCHAR(36) NOT NULL, 
	endpoint_id VARCHAR(36) NOT NULL, 
	model_definition_id VARCHAR(36) NOT NULL, 
	weight FLOAT NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, linkage_type VARCHAR(64) DEFAULT 'PRIMARY' NOT NULL, fallback_order INTEGER, 
	CONSTRAINT endpoint_model_mappings_pk PRIMARY KEY (mapping_id), 
	CONSTRAINT fk_endpoint_model_mappings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_endpoint_model_mappings_model_definition_id FOREIGN KEY(model_definition_id) REFERENCES model_definitions (model_definition_id)
);
CREATE TABLE endpoint_tags (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	endpoint_id VARCHAR(36) NOT NULL, 
	CONSTRAINT endpoint_tag_pk PRIMARY KEY ("key", endpoint_id), 
	CONSTRAINT fk_endpoint_tags_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE "endpoints" (
	endpoint_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	routing_strategy VARCHAR(64), 
	fallback_config_json TEXT, 
	experiment_id INTEGER, 
	usage_tracking BOOLEAN DEFAULT '0' NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, exclude_content BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT endpoints_pk PRIMARY KEY (endpoint_id), 
	CONSTRAINT fk_endpoints_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE SET NULL, 
	CONSTRAINT uq_endpoints_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE entity_associations (
	association_id VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, 
	created_time BIGINT, 
	CONSTRAINT entity_associations_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE "evaluation_dataset_records" (
	dataset_record_id VARCHAR(36) NOT NULL, 
	dataset_id VARCHAR(36) NOT NULL, 
	inputs JSON NOT NULL, 
	expectations JSON, 
	tags JSON, 
	source JSON, 
	source_id VARCHAR(36), 
	source_type VARCHAR(255), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	input_hash VARCHAR(64) NOT NULL, outputs JSON, 
	CONSTRAINT evaluation_dataset_records_pk PRIMARY KEY (dataset_record_id), 
	CONSTRAINT fk_evaluation_dataset_records_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE, 
	CONSTRAINT unique_dataset_input UNIQUE (dataset_id, input_hash)
);
CREATE TABLE evaluation_dataset_tags (
	dataset_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(255) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT evaluation_dataset_tags_pk PRIMARY KEY (dataset_id, "key"), 
	CONSTRAINT fk_evaluation_dataset_tags_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE
);
CREATE TABLE "evaluation_datasets" (
	dataset_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	schema TEXT, 
	profile TEXT, 
	digest VARCHAR(64), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT evaluation_datasets_pk PRIMARY KEY (dataset_id)
);
CREATE TABLE "experiment_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	experiment_id INTEGER NOT NULL, 
	CONSTRAINT experiment_tag_pk PRIMARY KEY ("key", experiment_id), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',1);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',2);
CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	artifact_location VARCHAR(256), 
	lifecycle_stage VARCHAR(32), 
	creation_time BIGINT, 
	last_update_time BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id), 
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','{home}/mlruns/0','active',1799070063799,1799070063799,'default');
INSERT INTO "experiments" VALUES(1,'gadmore-retrain','file://{home}/artifacts','active',1799070063888,1799070063888,'default');
INSERT INTO "experiments" VALUES(2,'gadmore-benchmark','file://{home}/artifacts','active',1799070084431,1799070084431,'default');
CREATE TABLE guardrail_configs (
	endpoint_id VARCHAR(36) NOT NULL, 
	guardrail_id VARCHAR(36) NOT NULL, 
	execution_order INTEGER, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrail_configs_pk PRIMARY KEY (endpoint_id, guardrail_id), 
	CONSTRAINT fk_guardrail_configs_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_guardrail_configs_guardrail_id FOREIGN KEY(guardrail_id) REFERENCES guardrails (guardrail_id) ON DELETE CASCADE
);
CREATE TABLE guardrails (
	guardrail_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	action_endpoint_id VARCHAR(36), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrails_pk PRIMARY KEY (guardrail_id), 
	CONSTRAINT fk_guardrails_scorer_version FOREIGN KEY(scorer_id, scorer_version) REFERENCES scorer_versions (scorer_id, scorer_version), 
	CONSTRAINT fk_guardrails_action_endpoint_id FOREIGN KEY(action_endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE SET NULL
);
CREATE TABLE input_tags (
	input_uuid VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	value VARCHAR(500) NOT NULL, 
	CONSTRAINT input_tags_pk PRIMARY KEY (input_uuid, name)
);
INSERT INTO "input_tags" VALUES('161f84f98bdf48329a869f528ad2ecb8','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('28f2804e8db94dc1b805f67b06719941','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('e2ea086ed6054751a46e834969c2a8fa','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('ce88b574a7eb41b2a539bfead2007636','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('4cab210f0eeb483bbb5c5f447b6a5178','mlflow.data.context','evaluation');
INSERT INTO "input_tags" VALUES('83bf5786393c4f7eac39e5f2932d4a1f','mlflow.data.context','evaluation');
INSERT INTO "input_tags" VALUES('30c2572e277c4a60b94b8d3b65f86c6b','mlflow.data.context','evaluation');
INSERT INTO "input_tags" VALUES('8d657216db5c466ab5df269d462fd23d','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('7abb33f12d244de98a882db589dbb293','mlflow.data.context','training');
INSERT INTO "input_tags" VALUES('630b5db493654022ba294c516ccd642b','mlflow.data.context','evaluation');
INSERT INTO "input_tags" VALUES('6ef9f3f9f3e04d54928af762441d2104','mlflow.data.context','evaluation');
INSERT INTO "input_tags" VALUES('9a1785a4cca44a4a8dd80346a9bd5071','mlflow.data.context','evaluation');
CREATE TABLE inputs (
	input_uuid VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, step BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT inputs_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
INSERT INTO "inputs" VALUES('161f84f98bdf48329a869f528ad2ecb8','DATASET','945118bf0890493aac99706f7b4554d0','RUN','a8d8e9121c284331a97f2a68d8c1502c',0);
INSERT INTO "inputs" VALUES('28f2804e8db94dc1b805f67b06719941','DATASET','e296e54c0bb64f6ea4306e765610348f','RUN','a8d8e9121c284331a97f2a68d8c1502c',0);
INSERT INTO "inputs" VALUES('e2ea086ed6054751a46e834969c2a8fa','DATASET','92a3c159e1d5491a98e9632abb090735','RUN','57e852b5cae7435ba70cf1be7ffcf3a2',0);
INSERT INTO "inputs" VALUES('ce88b574a7eb41b2a539bfead2007636','DATASET','b1b82ed056b74202a526fe1d76f2f746','RUN','57e852b5cae7435ba70cf1be7ffcf3a2',0);
INSERT INTO "inputs" VALUES('4cab210f0eeb483bbb5c5f447b6a5178','DATASET','8650854c10854ac4ad19b210cc6582a6','RUN','57e852b5cae7435ba70cf1be7ffcf3a2',0);
INSERT INTO "inputs" VALUES('83bf5786393c4f7eac39e5f2932d4a1f','DATASET','d7cf51d2d79a45cb819e0039af6fa4ec','RUN','57e852b5cae7435ba70cf1be7ffcf3a2',0);
INSERT INTO "inputs" VALUES('30c2572e277c4a60b94b8d3b65f86c6b','DATASET','660a0d454bc1428389bf6783c3cd1e8b','RUN','57e852b5cae7435ba70cf1be7ffcf3a2',0);
INSERT INTO "inputs" VALUES('8d657216db5c466ab5df269d462fd23d','DATASET','92a3c159e1d5491a98e9632abb090735','RUN','c4db18dc224d4d579a5037fca6ff3bb0',0);
INSERT INTO "inputs" VALUES('7abb33f12d244de98a882db589dbb293','DATASET','b1b82ed056b74202a526fe1d76f2f746','RUN','c4db18dc224d4d579a5037fca6ff3bb0',0);
INSERT INTO "inputs" VALUES('630b5db493654022ba294c516ccd642b','DATASET','8650854c10854ac4ad19b210cc6582a6','RUN','c4db18dc224d4d579a5037fca6ff3bb0',0);
INSERT INTO "inputs" VALUES('6ef9f3f9f3e04d54928af762441d2104','DATASET','d7cf51d2d79a45cb819e0039af6fa4ec','RUN','c4db18dc224d4d579a5037fca6ff3bb0',0);
INSERT INTO "inputs" VALUES('9a1785a4cca44a4a8dd80346a9bd5071','DATASET','660a0d454bc1428389bf6783c3cd1e8b','RUN','c4db18dc224d4d579a5037fca6ff3bb0',0);
CREATE TABLE issue_categories (
	issue_id VARCHAR(36) NOT NULL, 
	category_hash VARCHAR(64) NOT NULL, 
	category TEXT NOT NULL, 
	CONSTRAINT issue_categories_pk PRIMARY KEY (issue_id, category_hash), 
	CONSTRAINT fk_issue_categories_issue_id FOREIGN KEY(issue_id) REFERENCES issues (issue_id) ON DELETE CASCADE
);
CREATE TABLE issues (
	issue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(50) NOT NULL, 
	severity VARCHAR(50), 
	root_causes TEXT, 
	source_run_id VARCHAR(32), 
	categories TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	created_by VARCHAR(255), last_seen_timestamp BIGINT, last_updated_by VARCHAR(255), metadata TEXT, 
	CONSTRAINT issues_pk PRIMARY KEY (issue_id), 
	CONSTRAINT fk_issues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT fk_issues_source_run_id FOREIGN KEY(source_run_id) REFERENCES runs (run_uuid) ON DELETE SET NULL
);
CREATE TABLE job_locks (
	lock_key VARCHAR(255) NOT NULL, 
	job_id VARCHAR(36) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	CONSTRAINT job_locks_pk PRIMARY KEY (lock_key), 
	CONSTRAINT fk_job_locks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
	id VARCHAR(36) NOT NULL, 
	creation_time BIGINT NOT NULL, 
	job_name VARCHAR(500) NOT NULL, 
	params TEXT NOT NULL, 
	timeout FLOAT, 
	status INTEGER NOT NULL, 
	result TEXT, 
	retry_count INTEGER NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, status_details JSON, creator VARCHAR(255), executor_backend VARCHAR(255), lease_expires_at BIGINT, status_message TEXT, progress JSON, progress_updated_at BIGINT, token_hash VARCHAR(64), scoped_permissions JSON, next_attempt_at BIGINT, 
	CONSTRAINT jobs_pk PRIMARY KEY (id)
);
CREATE TABLE label_schemas (
	schema_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	instruction TEXT, 
	enable_comment BOOLEAN DEFAULT '0' NOT NULL, 
	input_type VARCHAR(32) NOT NULL, 
	input_config TEXT NOT NULL, 
	created_by VARCHAR(255), 
	created_time BIGINT NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	is_default BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT label_schemas_pk PRIMARY KEY (schema_id), 
	CONSTRAINT fk_label_schemas_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_label_schemas_exp_name UNIQUE (experiment_id, name)
);
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT, 
	step BIGINT NOT NULL, 
	is_nan BOOLEAN NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-papers',2.40790919997380115091e-02,1799070064064,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-papers',7.7809419999539386481e-02,1799070064188,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-forum',6.81803699990268796682e-03,1799070064291,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-forum',2.26482919997579301707e-02,1799070064356,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore-plus/generated-papers',7.46079862999977194704e-01,1799070065245,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('cached/gadmore-plus/generated-papers',0.0,1799070065245,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore-plus/generated-forum',7.57556650005426490679e-02,1799070065360,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('cached/gadmore-plus/generated-forum',0.0,1799070065360,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/embedding',1.02343917824327945709e-02,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/feature',9.63835060596466064453e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/structure',6.9527918100357055664e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/contrastive',2.49961590766906738281e+00,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/gate',-8.8925704360008239746e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/total',8.02748888731002807617e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('load/expert_0',2.16962896287441253662e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('load/expert_1',1.86512805521488189697e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('load/expert_2',1.92479521036148071289e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('load/expert_3',1.9639386981725692749e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('load/expert_4',2.07650899887084960937e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('curvature/expert_0',3.6994692244820885326e-05,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('memories/expert_0',0.0,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('curvature/expert_1',-4.99800041190499255705e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('memories/expert_1',0.0,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('curvature/expert_2',-9.99800033962152112643e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('memories/expert_2',0.0,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('curvature/expert_3',4.99800116008989048221e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('memories/expert_3',0.0,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('curvature/expert_4',9.99868395708487289752e-01,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('memories/expert_4',0.0,1799070067767,2,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('loss/router',0.334678016602993,1799070068972,3,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/train',3.34759409300022525712e+00,1799070069009,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('cached/model',0.0,1799070069009,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('auroc/candidate/generated',7.28364922053802654744e-01,1799070071538,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('auprc/candidate/generated',2.41666008416010519299e-01,1799070071538,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('auroc/candidate/mean',7.28364922053802654744e-01,1799070071538,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('auprc/candidate/mean',2.41666008416010519299e-01,1799070071538,0,0,'a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-papers',1.44778220001171575859e-02,1799070084610,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-papers',8.05664699964836472645e-03,1799070084647,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-forum',5.65821600048366235569e-03,1799070084763,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-forum',1.73655199978384189307e-03,1799070084801,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-citations',2.38574470004095928743e-02,1799070084919,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-citations',6.89775619994179578498e-02,1799070085028,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-social',1.05014660002780146896e-02,1799070085121,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-social',2.47827989996949327178e-02,1799070085180,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/download/generated-accounts',8.42651000039040809497e-03,1799070085268,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/validate/generated-accounts',1.10385419993690447881e-02,1799070085317,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore/generated-papers',4.82820338000237825326e-01,1799070085907,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('cached/gadmore/generated-papers',0.0,1799070085907,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore/generated-forum',3.66309379996891948394e-02,1799070085979,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('cached/gadmore/generated-forum',0.0,1799070085979,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore/generated-citations',1.59453312000550795346e-01,1799070086167,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('cached/gadmore/generated-citations',0.0,1799070086167,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore/generated-social',4.50086460004968103021e-02,1799070086250,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('cached/gadmore/generated-social',0.0,1799070086250,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('seconds/preprocess/gadmore/generated-accounts',2.39192829994863132014e-02,1799070086313,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('cached/gadmore/generated-accounts',0.0,1799070086313,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('loss/embedding',1.02343917824327945709e-02,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('loss/feature',9.63835060596466064453e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('loss/structure',6.9527918100357055664e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('loss/contrastive',2.49961590766906738281e+00,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('loss/gate',-8.8925704360008239746e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('loss/total',8.02748888731002807617e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('load/expert_0',2.16962896287441253662e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('load/expert_1',1.86512805521488189697e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('load/expert_2',1.92479521036148071289e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('load/expert_3',1.9639386981725692749e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('load/expert_4',2.07650899887084960937e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('curvature/expert_0',3.6994692244820885326e-05,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('memories/expert_0',0.0,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('curvature/expert_1',-4.99800041190499255705e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('memories/expert_1',0.0,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('curvature/expert_2',-9.99800033962152112643e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('memories/expert_2',0.0,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('curvature/expert_3',4.99800116008989048221e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('memories/expert_3',0.0,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('curvature/expert_4',9.99868395708487289752e-01,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('memories/expert_4',0.0,1799070088255,2,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('seconds/train',1.70325379400037490995e+00,1799070088317,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('cached/model',0.0,1799070088317,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auroc/generated-citations',8.20104166666666745122e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auprc/generated-citations',0.260639119242385,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('seconds/score/generated-citations',3.83211030002712504938e-02,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auroc/generated-social',0.767982456140351,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auprc/generated-social',4.96309537745143913856e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('seconds/score/generated-social',2.16799489999175420962e-02,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auroc/generated-accounts',6.72721631205673742393e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auprc/generated-accounts',2.04799771870258218164e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('seconds/score/generated-accounts',2.99095110003690933808e-02,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auroc/mean',7.53602751337563714351e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auprc/mean',3.20582809619262387723e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('peak_gib',7.7045440673828125e-01,1799070088637,0,0,'c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "latest_metrics" VALUES('auroc/gadmore/generated-accounts',6.72721631205673742393e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auprc/gadmore/generated-accounts',2.04799771870258218164e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auroc/gadmore/generated-citations',8.20104166666666745122e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auprc/gadmore/generated-citations',0.260639119242385,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auroc/gadmore/generated-social',0.767982456140351,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auprc/gadmore/generated-social',4.96309537745143913856e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auroc/gadmore/mean',7.53602751337563714351e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "latest_metrics" VALUES('auprc/gadmore/mean',3.20582809619262387723e-01,1799070089684,0,0,'57e852b5cae7435ba70cf1be7ffcf3a2');
CREATE TABLE logged_model_metrics (
	model_id VARCHAR(36) NOT NULL, 
	metric_name VARCHAR(500) NOT NULL, 
	metric_timestamp_ms BIGINT NOT NULL, 
	metric_step BIGINT NOT NULL, 
	metric_value FLOAT, 
	experiment_id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	dataset_uuid VARCHAR(36), 
	dataset_name VARCHAR(500), 
	dataset_digest VARCHAR(36), 
	CONSTRAINT logged_model_metrics_pk PRIMARY KEY (model_id, metric_name, metric_timestamp_ms, metric_step, run_id), 
	CONSTRAINT fk_logged_model_metrics_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_metrics_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE, 
	CONSTRAINT fk_logged_model_metrics_run_id FOREIGN KEY(run_id) REFERENCES runs (run_uuid) ON DELETE CASCADE
);
CREATE TABLE logged_model_params (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	param_key VARCHAR(255) NOT NULL, 
	param_value TEXT NOT NULL, 
	CONSTRAINT logged_model_params_pk PRIMARY KEY (model_id, param_key), 
	CONSTRAINT fk_logged_model_params_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_params_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_models (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	artifact_location VARCHAR(1000) NOT NULL, 
	creation_timestamp_ms BIGINT NOT NULL, 
	last_updated_timestamp_ms BIGINT NOT NULL, 
	status INTEGER NOT NULL, 
	lifecycle_stage VARCHAR(32), 
	model_type VARCHAR(500), 
	source_run_id VARCHAR(32), 
	status_message VARCHAR(1000), 
	CONSTRAINT logged_models_pk PRIMARY KEY (model_id), 
	CONSTRAINT logged_models_lifecycle_stage_check CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT fk_logged_models_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE mcp_access_endpoints (
	id VARCHAR(36) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	server_name VARCHAR(256) NOT NULL, 
	server_version VARCHAR(128), 
	server_alias VARCHAR(256), 
	url VARCHAR(2048) NOT NULL, 
	transport_type VARCHAR(32) DEFAULT 'streamable-http' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_access_endpoints_pk PRIMARY KEY (id), 
	CONSTRAINT mcp_access_endpoints_server_fkey FOREIGN KEY(workspace, server_name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	CONSTRAINT mcp_server_aliases_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT mcp_server_aliases_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_tags_pk PRIMARY KEY (workspace, name, "key"), 
	CONSTRAINT mcp_server_tags_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_version_tags_pk PRIMARY KEY (workspace, name, version, "key"), 
	CONSTRAINT mcp_server_version_tags_version_fkey FOREIGN KEY(workspace, name, version) REFERENCES mcp_server_versions (workspace, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	version_major INTEGER NOT NULL, 
	version_minor INTEGER NOT NULL, 
	version_patch INTEGER NOT NULL, 
	version_prerelease_sort_key VARCHAR(512) NOT NULL, 
	server_json JSON NOT NULL, 
	status VARCHAR(20) DEFAULT 'draft' NOT NULL, 
	tools JSON, 
	source VARCHAR(512), 
	connect_options JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_server_versions_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT mcp_server_versions_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_servers (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	display_name VARCHAR(256), 
	description TEXT, 
	icons JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_servers_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	step BIGINT DEFAULT '0' NOT NULL, 
	is_nan BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('seconds/download/generated-papers',2.40790919997380115091e-02,1799070064064,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-papers',7.7809419999539386481e-02,1799070064188,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-forum',6.81803699990268796682e-03,1799070064291,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-forum',2.26482919997579301707e-02,1799070064356,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore-plus/generated-papers',7.46079862999977194704e-01,1799070065245,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore-plus/generated-papers',0.0,1799070065245,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore-plus/generated-forum',7.57556650005426490679e-02,1799070065360,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore-plus/generated-forum',0.0,1799070065360,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('loss/embedding',1.00356937618926167488e-02,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/feature',0.964271679520607,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/structure',6.95134460926055908203e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/contrastive',2.502910614013671875e+00,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/gate',-8.97143214941024780273e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/total',8.03004592657089233398e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('load/expert_0',2.14714489877223968505e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('load/expert_1',2.08513744175434112548e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('load/expert_2',1.83569513261318206787e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('load/expert_3',1.94134086370468139648e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('load/expert_4',1.99068158864974975585e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_0',5.32877491158370698506e-07,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('memories/expert_0',0.0,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_1',-4.99900028439410504255e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('memories/expert_1',0.0,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_2',-9.99900018877005081208e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('memories/expert_2',0.0,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_3',4.99900047586711249181e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('memories/expert_3',0.0,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_4',9.99900089283441873e-01,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('memories/expert_4',0.0,1799070067679,'a8d8e9121c284331a97f2a68d8c1502c',1,0);
INSERT INTO "metrics" VALUES('loss/embedding',1.02343917824327945709e-02,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/feature',9.63835060596466064453e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/structure',6.9527918100357055664e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/contrastive',2.49961590766906738281e+00,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/gate',-8.8925704360008239746e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/total',8.02748888731002807617e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('load/expert_0',2.16962896287441253662e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('load/expert_1',1.86512805521488189697e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('load/expert_2',1.92479521036148071289e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('load/expert_3',1.9639386981725692749e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('load/expert_4',2.07650899887084960937e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_0',3.6994692244820885326e-05,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('memories/expert_0',0.0,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_1',-4.99800041190499255705e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('memories/expert_1',0.0,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_2',-9.99800033962152112643e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('memories/expert_2',0.0,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_3',4.99800116008989048221e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('memories/expert_3',0.0,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_4',9.99868395708487289752e-01,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('memories/expert_4',0.0,1799070067767,'a8d8e9121c284331a97f2a68d8c1502c',2,0);
INSERT INTO "metrics" VALUES('loss/router',0.334678016602993,1799070068972,'a8d8e9121c284331a97f2a68d8c1502c',3,0);
INSERT INTO "metrics" VALUES('seconds/train',3.34759409300022525712e+00,1799070069009,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('cached/model',0.0,1799070069009,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('auroc/candidate/generated',7.28364922053802654744e-01,1799070071538,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('auprc/candidate/generated',2.41666008416010519299e-01,1799070071538,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('auroc/candidate/mean',7.28364922053802654744e-01,1799070071538,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('auprc/candidate/mean',2.41666008416010519299e-01,1799070071538,'a8d8e9121c284331a97f2a68d8c1502c',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-papers',1.44778220001171575859e-02,1799070084610,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-papers',8.05664699964836472645e-03,1799070084647,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-forum',5.65821600048366235569e-03,1799070084763,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-forum',1.73655199978384189307e-03,1799070084801,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-citations',2.38574470004095928743e-02,1799070084919,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-citations',6.89775619994179578498e-02,1799070085028,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-social',1.05014660002780146896e-02,1799070085121,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-social',2.47827989996949327178e-02,1799070085180,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/download/generated-accounts',8.42651000039040809497e-03,1799070085268,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/validate/generated-accounts',1.10385419993690447881e-02,1799070085317,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore/generated-papers',4.82820338000237825326e-01,1799070085907,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore/generated-papers',0.0,1799070085907,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore/generated-forum',3.66309379996891948394e-02,1799070085979,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore/generated-forum',0.0,1799070085979,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore/generated-citations',1.59453312000550795346e-01,1799070086167,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore/generated-citations',0.0,1799070086167,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore/generated-social',4.50086460004968103021e-02,1799070086250,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore/generated-social',0.0,1799070086250,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('seconds/preprocess/gadmore/generated-accounts',2.39192829994863132014e-02,1799070086313,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('cached/gadmore/generated-accounts',0.0,1799070086313,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('loss/embedding',1.00356937618926167488e-02,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/feature',0.964271679520607,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/structure',6.95134460926055908203e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/contrastive',2.502910614013671875e+00,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/gate',-8.97143214941024780273e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/total',8.03004592657089233398e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('load/expert_0',2.14714489877223968505e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('load/expert_1',2.08513744175434112548e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('load/expert_2',1.83569513261318206787e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('load/expert_3',1.94134086370468139648e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('load/expert_4',1.99068158864974975585e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_0',5.32877491158370698506e-07,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('memories/expert_0',0.0,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_1',-4.99900028439410504255e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('memories/expert_1',0.0,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_2',-9.99900018877005081208e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('memories/expert_2',0.0,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_3',4.99900047586711249181e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('memories/expert_3',0.0,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('curvature/expert_4',9.99900089283441873e-01,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('memories/expert_4',0.0,1799070088172,'c4db18dc224d4d579a5037fca6ff3bb0',1,0);
INSERT INTO "metrics" VALUES('loss/embedding',1.02343917824327945709e-02,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('loss/feature',9.63835060596466064453e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('loss/structure',6.9527918100357055664e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('loss/contrastive',2.49961590766906738281e+00,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('loss/gate',-8.8925704360008239746e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('loss/total',8.02748888731002807617e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('load/expert_0',2.16962896287441253662e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('load/expert_1',1.86512805521488189697e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('load/expert_2',1.92479521036148071289e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('load/expert_3',1.9639386981725692749e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('load/expert_4',2.07650899887084960937e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_0',3.6994692244820885326e-05,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('memories/expert_0',0.0,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_1',-4.99800041190499255705e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('memories/expert_1',0.0,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_2',-9.99800033962152112643e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('memories/expert_2',0.0,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_3',4.99800116008989048221e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('memories/expert_3',0.0,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('curvature/expert_4',9.99868395708487289752e-01,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('memories/expert_4',0.0,1799070088255,'c4db18dc224d4d579a5037fca6ff3bb0',2,0);
INSERT INTO "metrics" VALUES('seconds/train',1.70325379400037490995e+00,1799070088317,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('cached/model',0.0,1799070088317,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auroc/generated-citations',8.20104166666666745122e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auprc/generated-citations',0.260639119242385,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('seconds/score/generated-citations',3.83211030002712504938e-02,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auroc/generated-social',0.767982456140351,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auprc/generated-social',4.96309537745143913856e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('seconds/score/generated-social',2.16799489999175420962e-02,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auroc/generated-accounts',6.72721631205673742393e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auprc/generated-accounts',2.04799771870258218164e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('seconds/score/generated-accounts',2.99095110003690933808e-02,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auroc/mean',7.53602751337563714351e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auprc/mean',3.20582809619262387723e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('peak_gib',7.7045440673828125e-01,1799070088637,'c4db18dc224d4d579a5037fca6ff3bb0',0,0);
INSERT INTO "metrics" VALUES('auroc/gadmore/generated-accounts',6.72721631205673742393e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auprc/gadmore/generated-accounts',2.04799771870258218164e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auroc/gadmore/generated-citations',8.20104166666666745122e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auprc/gadmore/generated-citations',0.260639119242385,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auroc/gadmore/generated-social',0.767982456140351,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auprc/gadmore/generated-social',4.96309537745143913856e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auroc/gadmore/mean',7.53602751337563714351e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
INSERT INTO "metrics" VALUES('auprc/gadmore/mean',3.20582809619262387723e-01,1799070089684,'57e852b5cae7435ba70cf1be7ffcf3a2',0,0);
CREATE TABLE "model_definitions" (
	model_definition_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	secret_id VARCHAR(36), 
	provider VARCHAR(64) NOT NULL, 
	model_name VARCHAR(256) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_definitions_pk PRIMARY KEY (model_definition_id), 
	CONSTRAINT fk_model_definitions_secret_id FOREIGN KEY(secret_id) REFERENCES secrets (secret_id) ON DELETE SET NULL, 
	CONSTRAINT uq_model_definitions_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE "model_version_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_tag_pk PRIMARY KEY (workspace, "key", name, version), 
	CONSTRAINT fk_model_version_tags_model_versions FOREIGN KEY(workspace, name, version) REFERENCES model_versions (workspace, name, version) ON UPDATE CASCADE
);
INSERT INTO "model_version_tags" VALUES('weights_sha256','648b2c3a202c79b9b843b235a37abd5bfc05a311c33f258e02c8f60b1affda6c','gadmore',1,'default');
INSERT INTO "model_version_tags" VALUES('method','gadmore-plus','gadmore',1,'default');
INSERT INTO "model_version_tags" VALUES('trained_on_shapes','6bf67bc61ba930ff ac5b0620d10de998','gadmore',1,'default');
INSERT INTO "model_version_tags" VALUES('decision','promoted','gadmore',1,'default');
INSERT INTO "model_version_tags" VALUES('decided_in_run','a8d8e9121c284331a97f2a68d8c1502c','gadmore',1,'default');
CREATE TABLE "model_versions" (
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	user_id VARCHAR(256), 
	current_stage VARCHAR(20), 
	source VARCHAR(500), 
	run_id VARCHAR(32), 
	status VARCHAR(20), 
	status_message VARCHAR(500), 
	run_link VARCHAR(500), 
	storage_location VARCHAR(500), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT fk_model_versions_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
INSERT INTO "model_versions" VALUES('gadmore',1,1799070072595,1799070072711,'**Promoted: its validation AUROC is 72.84, and there was no champion.**

| validation graphs&emsp;| AUROC, this version&emsp;| AUPRC, this version&emsp;|
| --- | ---: | ---: |
| 16 generated&emsp;| 72.84&emsp;| 24.17&emsp;|

**Training**

- Method: gadmore-plus, seed 0, with `gadmore-plus.num_tasks=6`, `gadmore-plus.router.members=1`, `gadmore-plus.router.steps=40`, `gadmore-plus.reconstruction.model.width=8`, `gadmore-plus.reconstruction.model.expert_width=4`, `gadmore-plus.reconstruction.training.epochs=2`
- Trained without labels on: generated-papers, generated-forum
- Code: gadmore 0.1.0, source digest 113656d5fbb0907f

**Use and limits**

It orders the nodes of one graph for review. A high score says that a node is unusual, which is not evidence of wrongdoing. Scores are not probabilities, and do not compare between graphs. It assumes that anomalies are a few per cent of the nodes at most, and misses those that look ordinary. The generated graphs come from the generator that gadmore-plus practises on, so their figures say little about real graphs.
',NULL,'None','runs:/a8d8e9121c284331a97f2a68d8c1502c/model','a8d8e9121c284331a97f2a68d8c1502c','READY',NULL,NULL,'runs:/a8d8e9121c284331a97f2a68d8c1502c/model','default');
CREATE TABLE online_scoring_configs (
	online_scoring_config_id VARCHAR(36) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	sample_rate FLOAT NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	filter_string TEXT, 
	CONSTRAINT online_scoring_config_pk PRIMARY KEY (online_scoring_config_id), 
	CONSTRAINT fk_online_scoring_configs_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE, 
	CONSTRAINT fk_online_scoring_configs_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000) NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('graph.generated-papers.role','source','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-papers.labels','generated','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-papers.sha256','b60c73cb2b0d49220b9d46e55e176cbed79d841afba17c7c62276fbde66c7464','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-papers.divide_by_row_sum','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-papers.add_self_loops','True','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-forum.role','source','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-forum.labels','generated','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-forum.sha256','30de00166eaa54a20b1c49b6a4c2b96ee04e76dc0154ab8471ff34ab5d278224','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-forum.divide_by_row_sum','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('graph.generated-forum.add_self_loops','True','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('method','gadmore-plus','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('seed','0','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('device','cpu','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('num_tasks','6','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.alignment.num_columns','32','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.alignment.num_hops','2','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.alignment.candidates_per_column','4','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.alignment.plain_pca','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.width','8','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.expert_width','4','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.num_experts','5','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.top_k','2','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.gate_temperature','0.7','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.bank_size','32','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.weight_dropout','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.linear_router','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.model.attention_scorer','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.epochs','2','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.rows_per_step','2048','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.whole_graphs','False','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.learning_rate','5e-05','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.weight_decay','5e-05','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.embedding_weight','1.0','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.feature_weight','0.5','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.structure_weight','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.contrastive_weight','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.gate_weight','0.01','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.contrastive_temperature','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.cold_start_epochs','15','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.min_candidate_weight','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.first_quality_threshold','0.3','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.last_quality_threshold','0.7','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.fallback_quantile','0.7','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.replacement_margin','0.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('reconstruction.training.max_additions_per_step','3','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.members','1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.patterns','8','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.width','16','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.steps','40','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.learning_rate','0.04','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.signal_noise','0.6','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('router.trait_noise','0.3','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "params" VALUES('suite','demo','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('methods','gadmore','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('seeds','1','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('gadmore.model.width','8','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('gadmore.model.expert_width','4','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('gadmore.training.epochs','2','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-papers.role','source','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-papers.labels','generated','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-papers.sha256','b60c73cb2b0d49220b9d46e55e176cbed79d841afba17c7c62276fbde66c7464','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-papers.divide_by_row_sum','False','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-papers.add_self_loops','True','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-forum.role','source','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-forum.labels','generated','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-forum.sha256','30de00166eaa54a20b1c49b6a4c2b96ee04e76dc0154ab8471ff34ab5d278224','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-forum.divide_by_row_sum','False','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-forum.add_self_loops','True','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-citations.role','target','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-citations.labels','generated','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-citations.sha256','c01f4abbccd5bf03584e4dec74330261cf5beee192384e7cae566c898344cd3a','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-citations.divide_by_row_sum','False','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-citations.add_self_loops','True','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-social.role','target','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-social.labels','generated','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-social.sha256','977c37c59509654b40680f4396fddb30a8d58fa23cb4c84b9c4fcd1e5d616e8e','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-social.divide_by_row_sum','False','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-social.add_self_loops','True','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-accounts.role','target','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-accounts.labels','generated','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-accounts.sha256','064760c401d9bbd363103d93fa4fa81d60a1d88d54f3a1a49b9db4256847d195','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-accounts.divide_by_row_sum','False','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('graph.generated-accounts.add_self_loops','True','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "params" VALUES('method','gadmore','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('seed','0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('device','cpu','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('alignment.num_columns','32','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('alignment.num_hops','2','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('alignment.candidates_per_column','4','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('alignment.plain_pca','False','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.width','8','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.expert_width','4','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.num_experts','5','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.top_k','2','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.gate_temperature','0.7','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.bank_size','32','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.weight_dropout','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.linear_router','False','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('model.attention_scorer','False','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.epochs','2','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.rows_per_step','2048','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.whole_graphs','False','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.learning_rate','5e-05','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.weight_decay','5e-05','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.embedding_weight','1.0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.feature_weight','0.5','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.structure_weight','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.contrastive_weight','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.gate_weight','0.01','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.contrastive_temperature','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.cold_start_epochs','15','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.min_candidate_weight','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.first_quality_threshold','0.3','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.last_quality_threshold','0.7','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.fallback_quantile','0.7','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.replacement_margin','0.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "params" VALUES('training.max_additions_per_step','3','c4db18dc224d4d579a5037fca6ff3bb0');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "registered_model_aliases" VALUES('champion',1,'gadmore','default');
CREATE TABLE "registered_model_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_tag_pk PRIMARY KEY (workspace, "key", name), 
	CONSTRAINT fk_registered_model_tags_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
INSERT INTO "registered_model_tags" VALUES('last_inputs','decc710b79ccf03e6f65803bf7f78bf6285e72518e91497a5f8fceacec4dc523','gadmore','default');
CREATE TABLE "registered_models" (
	name VARCHAR(256) NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_pk PRIMARY KEY (workspace, name)
);
INSERT INTO "registered_models" VALUES('gadmore',1799070072565,1799070072595,'A zero-shot graph anomaly detector, trained with the method gadmore-plus. The alias champion names the version in service, and each version has a model card.','default');
CREATE TABLE review_queue_items (
	queue_id VARCHAR(36) NOT NULL, 
	item_type VARCHAR(16) NOT NULL, 
	item_id VARCHAR(50) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	completed_by VARCHAR(250), 
	completed_time_ms BIGINT, 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	CONSTRAINT review_queue_items_pk PRIMARY KEY (queue_id, item_id), 
	CONSTRAINT fk_review_queue_items_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_label_schemas (
	queue_id VARCHAR(36) NOT NULL, 
	schema_id VARCHAR(36) NOT NULL, 
	CONSTRAINT review_queue_label_schemas_pk PRIMARY KEY (queue_id, schema_id), 
	CONSTRAINT fk_review_queue_label_schemas_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_users (
	queue_id VARCHAR(36) NOT NULL, 
	user_id VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queue_users_pk PRIMARY KEY (queue_id, user_id), 
	CONSTRAINT fk_review_queue_users_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queues (
	queue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	queue_type VARCHAR(16) NOT NULL, 
	created_by VARCHAR(255), 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	name_key VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queues_pk PRIMARY KEY (queue_id), 
	CONSTRAINT fk_review_queues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_review_queues_experiment_name_key UNIQUE (experiment_id, name_key)
);
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL, 
	name VARCHAR(250), 
	source_type VARCHAR(20), 
	source_name VARCHAR(500), 
	entry_point_name VARCHAR(50), 
	user_id VARCHAR(256), 
	status VARCHAR(9), 
	start_time BIGINT, 
	end_time BIGINT, 
	source_version VARCHAR(50), 
	lifecycle_stage VARCHAR(20), 
	artifact_uri VARCHAR(200), 
	experiment_id INTEGER, deleted_time BIGINT, 
	CONSTRAINT run_pk PRIMARY KEY (run_uuid), 
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('a8d8e9121c284331a97f2a68d8c1502c','retrain gadmore: promoted','UNKNOWN','','','unknown','FINISHED',1799070063987,1799070072990,'','active','file://{home}/artifacts/a8d8e9121c284331a97f2a68d8c1502c/artifacts',1,NULL);
INSERT INTO "runs" VALUES('57e852b5cae7435ba70cf1be7ffcf3a2','demo benchmark','UNKNOWN','','','unknown','FINISHED',1799070084524,1799070089740,'','active','file://{home}/artifacts/57e852b5cae7435ba70cf1be7ffcf3a2/artifacts',2,NULL);
INSERT INTO "runs" VALUES('c4db18dc224d4d579a5037fca6ff3bb0','gadmore seed 0','UNKNOWN','','','unknown','FINISHED',1799070086349,1799070088685,'','active','file://{home}/artifacts/c4db18dc224d4d579a5037fca6ff3bb0/artifacts',2,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_tags (
	scorer_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT scorer_tag_pk PRIMARY KEY (scorer_id, "key"), 
	CONSTRAINT fk_scorer_tags_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorer_versions (
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	serialized_scorer TEXT NOT NULL, 
	creation_time BIGINT, 
	CONSTRAINT scorer_version_pk PRIMARY KEY (scorer_id, scorer_version), 
	CONSTRAINT fk_scorer_versions_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorers (
	experiment_id INTEGER NOT NULL, 
	scorer_name VARCHAR(256) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	CONSTRAINT scorer_pk PRIMARY KEY (scorer_id), 
	CONSTRAINT fk_scorers_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE "secrets" (
	secret_id VARCHAR(36) NOT NULL, 
	secret_name VARCHAR(255) NOT NULL, 
	encrypted_value BLOB NOT NULL, 
	wrapped_dek BLOB NOT NULL, 
	kek_version INTEGER NOT NULL, 
	masked_value VARCHAR(500) NOT NULL, 
	provider VARCHAR(64), 
	auth_config TEXT, 
	description TEXT, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT secrets_pk PRIMARY KEY (secret_id), 
	CONSTRAINT uq_secrets_workspace_secret_name UNIQUE (workspace, secret_name)
);
CREATE TABLE skill_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT skill_aliases_pk PRIMARY KEY (workspace, organization, name, alias), 
	CONSTRAINT skill_aliases_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_tags_pk PRIMARY KEY (workspace, organization, name, "key"), 
	CONSTRAINT skill_tags_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_version_tags_pk PRIMARY KEY (workspace, organization, name, version, "key"), 
	CONSTRAINT skill_version_tags_version_fkey FOREIGN KEY(workspace, organization, name, version) REFERENCES skill_versions (workspace, organization, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	source_type VARCHAR(20), 
	source VARCHAR(2048), 
	ref VARCHAR(2048), 
	subpath VARCHAR(2048), 
	digest VARCHAR(64), 
	status VARCHAR(20) DEFAULT 'active' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skill_versions_pk PRIMARY KEY (workspace, organization, name, version), 
	CONSTRAINT skill_versions_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skills (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	description TEXT, 
	icons JSON, 
	search_text TEXT, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skills_pk PRIMARY KEY (workspace, organization, name)
);
CREATE TABLE span_metrics (
	trace_id VARCHAR(50) NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT span_metrics_pk PRIMARY KEY (trace_id, span_id, "key"), 
	CONSTRAINT fk_span_metrics_span FOREIGN KEY(trace_id, span_id) REFERENCES spans (trace_id, span_id) ON DELETE CASCADE
);
CREATE TABLE "spans" (
	trace_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	parent_span_id VARCHAR(50), 
	name TEXT, 
	type VARCHAR(500), 
	status VARCHAR(50) NOT NULL, 
	start_time_unix_nano BIGINT NOT NULL, 
	end_time_unix_nano BIGINT, 
	duration_ns BIGINT GENERATED ALWAYS AS (end_time_unix_nano - start_time_unix_nano) STORED, 
	content TEXT NOT NULL, 
	input_cost FLOAT, 
	output_cost FLOAT, 
	total_cost FLOAT, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	CONSTRAINT spans_pk PRIMARY KEY (trace_id, span_id), 
	CONSTRAINT fk_spans_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_spans_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE sql_assessment_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_assessment_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_span_cost_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_span_cost_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_metric_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	trace_status VARCHAR(50), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	p50_value FLOAT, 
	p90_value FLOAT, 
	p99_value FLOAT, 
	CONSTRAINT sql_trace_metric_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_rollup_rebuild_queue (
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	rollup_family VARCHAR(50) NOT NULL, 
	CONSTRAINT sql_trace_rollup_rebuild_queue_pk PRIMARY KEY (experiment_id, rollup_day, rollup_family)
);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('suite','demo','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('method','gadmore-plus','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('prefect.flow_run_id','dc0fae59-6b9c-46c9-ae33-bad896f63ec5','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.gadmore','0.1.0','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.torch','2.13.0+cpu','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.geoopt','0.5.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.numba','0.68.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.numpy','2.4.6','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.scipy','1.17.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.scikit-learn','1.9.1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.prefect','3.10.0','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.mlflow','3.19.0','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.python','3.11.7','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('code.source_digest','113656d5fbb0907f','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('mlflow.source.name','gadmore-retrain','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('mlflow.source.type','JOB','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('gadmore.owner','b041a2dedbf54d6195af34d0221ec9b3','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('mlflow.runName','retrain gadmore: promoted','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('mlflow.loggedArtifacts','[{"path": "validation.json", "type": "table"}]','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('model_version','gadmore 1','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('mlflow.note.content','**Promoted: its validation AUROC is 72.84, and there was no champion.**

| validation graphs&emsp;| AUROC, this version&emsp;| AUPRC, this version&emsp;|
| --- | ---: | ---: |
| 16 generated&emsp;| 72.84&emsp;| 24.17&emsp;|

**Training**

- Method: gadmore-plus, seed 0, with `gadmore-plus.num_tasks=6`, `gadmore-plus.router.members=1`, `gadmore-plus.router.steps=40`, `gadmore-plus.reconstruction.model.width=8`, `gadmore-plus.reconstruction.model.expert_width=4`, `gadmore-plus.reconstruction.training.epochs=2`
- Trained without labels on: generated-papers, generated-forum
- Code: gadmore 0.1.0, source digest 113656d5fbb0907f

**Use and limits**

It orders the nodes of one graph for review. A high score says that a node is unusual, which is not evidence of wrongdoing. Scores are not probabilities, and do not compare between graphs. It assumes that anomalies are a few per cent of the nodes at most, and misses those that look ordinary. The generated graphs come from the generator that gadmore-plus practises on, so their figures say little about real graphs.
','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('decision','promoted','a8d8e9121c284331a97f2a68d8c1502c');
INSERT INTO "tags" VALUES('suite','demo','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('prefect.flow_run_id','331fa625-027e-430a-875e-a5b9df456981','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.gadmore','0.1.0','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.torch','2.13.0+cpu','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.geoopt','0.5.1','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.numba','0.68.1','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.numpy','2.4.6','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.scipy','1.17.1','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.scikit-learn','1.9.1','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.prefect','3.10.0','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.mlflow','3.19.0','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.python','3.11.7','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('code.source_digest','113656d5fbb0907f','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('mlflow.source.name','gadmore-benchmark','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('mlflow.source.type','JOB','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('gadmore.owner','850cc0e8b8ac4719abb0a7983c029bbf','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('mlflow.runName','demo benchmark','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('mean_covers','generated-citations,generated-social,generated-accounts','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('suite','demo','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('prefect.flow_run_id','331fa625-027e-430a-875e-a5b9df456981','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.gadmore','0.1.0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.torch','2.13.0+cpu','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.geoopt','0.5.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.numba','0.68.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.numpy','2.4.6','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.scipy','1.17.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.scikit-learn','1.9.1','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.prefect','3.10.0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.mlflow','3.19.0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.python','3.11.7','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('code.source_digest','113656d5fbb0907f','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mlflow.source.name','gadmore-benchmark','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mlflow.source.type','JOB','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('gadmore.owner','850cc0e8b8ac4719abb0a7983c029bbf','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('method','gadmore','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mean_covers','generated-citations,generated-social,generated-accounts','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mlflow.parentRunId','57e852b5cae7435ba70cf1be7ffcf3a2','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mlflow.runName','gadmore seed 0','c4db18dc224d4d579a5037fca6ff3bb0');
INSERT INTO "tags" VALUES('mlflow.loggedArtifacts','[{"path": "results.json", "type": "table"}]','57e852b5cae7435ba70cf1be7ffcf3a2');
INSERT INTO "tags" VALUES('mlflow.note.content','**Table III: AUROC, zero-shot**

| method&emsp;| generated-citations&emsp;| generated-social&emsp;| generated-accounts&emsp;| mean of 3&emsp;|
| --- | ---: | ---: | ---: | ---: |
| gadmore&emsp;| 82.0&emsp;| 76.8&emsp;| 67.3&emsp;| 75.4&emsp;|

**Table IV: AUPRC, zero-shot**

| method&emsp;| generated-citations&emsp;| generated-social&emsp;| generated-accounts&emsp;| mean of 3&emsp;|
| --- | ---: | ---: | ---: | ---: |
| gadmore&emsp;| 26.1&emsp;| 49.6&emsp;| 20.5&emsp;| 32.1&emsp;|

**Cost of one seed**

| method&emsp;| training&emsp;| scoring&emsp;| peak memory&emsp;|
| --- | ---: | ---: | ---: |
| gadmore&emsp;| 2 s&emsp;| 0.1 s&emsp;| 0.8 GiB&emsp;|

The demo suite, in percent, one seed. The mean covers generated-citations, generated-social, generated-accounts.

Changed from the default settings: `gadmore.model.width=8`, `gadmore.model.expert_width=4`, `gadmore.training.epochs=2`.

These graphs are generated and their anomalies planted: the figures show that the pipeline works, and say nothing about accuracy on real graphs.
','57e852b5cae7435ba70cf1be7ffcf3a2');
CREATE TABLE "trace_info" (
	request_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	timestamp_ms BIGINT NOT NULL, 
	execution_time_ms BIGINT, 
	status VARCHAR(50) NOT NULL, 
	client_request_id VARCHAR(50), 
	request_preview VARCHAR(1000), 
	response_preview VARCHAR(1000), 
	db_payload_generation INTEGER DEFAULT '0' NOT NULL, trace_name VARCHAR(4096), session_id VARCHAR(250), input_tokens BIGINT, output_tokens BIGINT, total_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_creation_input_tokens_above_1hr BIGINT, input_cost FLOAT, output_cost FLOAT, total_cost FLOAT, 
	CONSTRAINT trace_info_pk PRIMARY KEY (request_id), 
	CONSTRAINT fk_trace_info_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE trace_metrics (
	request_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT trace_metrics_pk PRIMARY KEY (request_id, "key"), 
	CONSTRAINT fk_trace_metrics_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_request_metadata" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_request_metadata_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_request_metadata_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_tag_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_tags_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE webhook_events (
	webhook_id VARCHAR(256) NOT NULL, 
	entity VARCHAR(50) NOT NULL, 
	action VARCHAR(50) NOT NULL, 
	CONSTRAINT webhook_event_pk PRIMARY KEY (webhook_id, entity, action), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (webhook_id) ON DELETE cascade
);
CREATE TABLE "webhooks" (
	webhook_id VARCHAR(256) NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	description VARCHAR(1000), 
	url VARCHAR(500) NOT NULL, 
	status VARCHAR(20) DEFAULT 'ACTIVE' NOT NULL, 
	secret VARCHAR(1000), 
	creation_timestamp BIGINT, 
	last_updated_timestamp BIGINT, 
	deleted_timestamp BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT webhook_pk PRIMARY KEY (webhook_id)
);
CREATE TABLE workspaces (
	name VARCHAR(63) NOT NULL, 
	description TEXT, 
	default_artifact_root TEXT, trace_archival_location TEXT, trace_archival_retention VARCHAR(32), 
	CONSTRAINT workspaces_pk PRIMARY KEY (name)
);
INSERT INTO "workspaces" VALUES('default','Default workspace for legacy resources',NULL,NULL,NULL);
CREATE INDEX index_metrics_run_uuid ON metrics (run_uuid);
CREATE INDEX index_latest_metrics_run_uuid ON latest_metrics (run_uuid);
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_logged_model_metrics_model_id ON logged_model_metrics (model_id);
CREATE INDEX index_entity_associations_association_id ON entity_associations (association_id);
CREATE INDEX index_entity_associations_reverse_lookup ON entity_associations (destination_type, destination_id, source_type, source_id);
CREATE INDEX idx_webhook_events_entity ON webhook_events (entity);
CREATE INDEX idx_webhook_events_action ON webhook_events (action);
CREATE INDEX idx_webhook_events_entity_action ON webhook_events (entity, action);
CREATE UNIQUE INDEX index_scorers_experiment_id_scorer_name ON scorers (experiment_id, scorer_name);
CREATE INDEX index_scorer_versions_scorer_id ON scorer_versions (scorer_id);
CREATE INDEX index_evaluation_dataset_tags_dataset_id ON evaluation_dataset_tags (dataset_id);
CREATE INDEX index_evaluation_dataset_records_dataset_id ON evaluation_dataset_records (dataset_id);
CREATE INDEX index_endpoint_model_mappings_endpoint_id ON endpoint_model_mappings (endpoint_id);
CREATE INDEX index_endpoint_model_mappings_model_definition_id ON endpoint_model_mappings (model_definition_id);
CREATE INDEX index_endpoint_tags_endpoint_id ON endpoint_tags (endpoint_id);
CREATE INDEX index_trace_metrics_request_id ON trace_metrics (request_id);
CREATE UNIQUE INDEX unique_endpoint_model_linkage_mapping ON endpoint_model_mappings (endpoint_id, model_definition_id, linkage_type);
CREATE INDEX index_span_metrics_trace_id_span_id ON span_metrics (trace_id, span_id);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
CREATE INDEX index_jobs_name_status_creation_time ON jobs (job_name, workspace, status, creation_time);
CREATE INDEX idx_experiments_workspace ON experiments (workspace);
CREATE INDEX idx_registered_models_workspace ON registered_models (workspace);
CREATE INDEX idx_experiments_workspace_creation_time ON experiments (workspace, creation_time);
CREATE INDEX idx_evaluation_datasets_workspace ON evaluation_datasets (workspace);
CREATE INDEX idx_webhooks_workspace ON webhooks (workspace);
CREATE INDEX idx_secrets_workspace ON secrets (workspace);
CREATE INDEX idx_endpoints_workspace ON endpoints (workspace);
CREATE INDEX idx_model_definitions_workspace ON model_definitions (workspace);
CREATE INDEX idx_budget_policies_workspace ON budget_policies (workspace);
CREATE INDEX index_issues_experiment_id ON issues (experiment_id);
CREATE INDEX index_issues_source_run_id ON issues (source_run_id);
CREATE INDEX index_issues_status ON issues (status);
CREATE INDEX index_metrics_run_uuid_key_step ON metrics (run_uuid, "key", step);
CREATE INDEX idx_guardrails_workspace ON guardrails (workspace);
CREATE INDEX idx_guardrails_scorer ON guardrails (scorer_id, scorer_version);
CREATE INDEX idx_guardrail_configs_endpoint_id ON guardrail_configs (endpoint_id);
CREATE INDEX idx_guardrail_configs_guardrail_id ON guardrail_configs (guardrail_id);
CREATE INDEX idx_model_version_tags_workspace_name_version ON model_version_tags (workspace, name, version);
CREATE INDEX idx_registered_model_tags_workspace_name ON registered_model_tags (workspace, name);
CREATE INDEX index_label_schemas_experiment_id ON label_schemas (experiment_id);
CREATE INDEX index_review_queues_experiment_id ON review_queues (experiment_id);
CREATE INDEX index_review_queue_users_user_id ON review_queue_users (user_id);
CREATE INDEX index_review_queue_items_queue_id_status ON review_queue_items (queue_id, status);
CREATE INDEX index_review_queue_items_item_id ON review_queue_items (item_id);
CREATE INDEX index_review_queue_label_schemas_schema_id ON review_queue_label_schemas (schema_id);
CREATE INDEX idx_mcp_server_versions_latest ON mcp_server_versions (workspace, name, status, version_major DESC, version_minor DESC, version_patch DESC);
CREATE INDEX ix_mcp_access_endpoints_server_name ON mcp_access_endpoints (workspace, server_name);
CREATE INDEX ix_mcp_access_endpoints_version ON mcp_access_endpoints (workspace, server_name, server_version);
CREATE INDEX ix_mcp_access_endpoints_alias ON mcp_access_endpoints (workspace, server_name, server_alias);
CREATE INDEX idx_budget_policies_target_value ON budget_policies (target_value);
CREATE INDEX index_trace_info_experiment_id_timestamp_ms ON trace_info (experiment_id, timestamp_ms);
CREATE INDEX index_trace_info_timestamp_ms_request_id ON trace_info (timestamp_ms, request_id);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_trace_info_experiment_id_session_id ON trace_info (experiment_id, session_id);
CREATE INDEX idx_trace_rollups_lookup ON sql_trace_metric_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, trace_status);
CREATE INDEX idx_span_cost_rollups_lookup ON sql_span_cost_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, model_name, model_provider);
CREATE INDEX idx_assessment_rollups_lookup ON sql_assessment_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set);
CREATE INDEX idx_spans_cost_trace_time_cover ON spans (trace_id, start_time_unix_nano);
CREATE INDEX idx_spans_cost_exp_time_cover ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX idx_assessments_exp_trace_ts ON assessments (experiment_id, trace_timestamp_ms);
CREATE INDEX idx_assessments_exp_trace_ts_name ON assessments (experiment_id, trace_timestamp_ms, name);
CREATE INDEX idx_assessments_exp_name_valid ON assessments (experiment_id, name, valid);
CREATE INDEX index_job_locks_job_id ON job_locks (job_id);
CREATE INDEX index_jobs_status_lease_expires_at ON jobs (status, lease_expires_at);
CREATE INDEX ix_skill_versions_latest_lookup ON skill_versions (workspace, organization, name, status, version);
CREATE INDEX ix_skill_versions_digest ON skill_versions (workspace, organization, name, digest);
CREATE INDEX index_issues_experiment_last_seen ON issues (experiment_id, last_seen_timestamp);
CREATE INDEX index_issues_experiment_updated ON issues (experiment_id, last_updated_timestamp);
CREATE INDEX index_issue_categories_hash ON issue_categories (category_hash);
COMMIT;
