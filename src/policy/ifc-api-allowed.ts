/**
 * The functions of ifcopenshell.api that may be called, by module. Model-reviewed against IfcOpenShell 0.9.0.post1.
 * Review what is new or changed whenever that version moves: `ifc-api.ts` says what to look for.
 */
export const ALLOWED_BY_MODULE: Record<string, string> = {
  aggregate: 'assign_object unassign_object',
  alignment: `
    add_positioning_referent add_stationing_referent create_as_offset_curve create_as_polyline
    create_segment_representations distance_along_from_station get_alignment get_alignment_layout_nest
    get_alignment_layouts get_alignment_segment_nest get_alignment_start_station get_axis_subcontext get_basis_curve
    get_cant_layout get_child_alignments get_curve get_curve_segment get_curve_segment_transition_code
    get_horizontal_layout get_layout get_layout_curve get_layout_segments get_mapped_segments get_parent_alignment
    get_stationing_nest get_vertical_layout has_zero_length_segment name_segments
    update_alignment_parameter_segment_tags update_fallback_position update_key_point_referents`,
  attribute: 'edit_attributes',
  boundary: 'assign_connection_geometry copy_boundary edit_attributes remove_boundary',
  classification: `
    add_classification add_reference edit_classification edit_reference remove_classification remove_reference`,
  cogo: 'add_survey_point assign_survey_point bearing2dd edit_survey_point',
  constraint: `
    add_metric add_metric_reference add_objective assign_constraint edit_metric edit_objective remove_constraint
    remove_metric unassign_constraint`,
  context: 'add_context edit_context remove_context',
  control: 'assign_control unassign_control',
  cost: `
    add_cost_item add_cost_item_quantity add_cost_schedule add_cost_value assign_cost_item_quantity assign_cost_value
    copy_cost_item copy_cost_item_values copy_cost_schedule edit_cost_item edit_cost_item_quantity edit_cost_schedule
    edit_cost_value remove_cost_item remove_cost_item_quantity remove_cost_schedule remove_cost_value
    unassign_cost_item_quantity`,
  document: `
    add_information add_reference assign_document edit_information edit_reference remove_information remove_reference
    unassign_document`,
  drawing: 'assign_product edit_text_literal unassign_product',
  feature: 'add_feature add_filling remove_feature remove_filling',
  geometry: `
    add_axis_representation add_boolean add_door_representation add_footprint_representation add_mesh_representation
    add_profile_representation add_railing_representation add_shape_aspect add_slab_representation
    add_topology_representation add_wall_representation add_window_representation assign_representation clip_solid
    clip_solid_bounded compute_wall_mounted_handrail_geometry connect_element connect_path connect_wall
    copy_representation create_2pt_wall disconnect_element disconnect_path edit_object_placement map_representation
    regenerate_wall_representation remove_boolean remove_representation unassign_representation validate_type`,
  georeference: 'add_georeferencing edit_georeferencing edit_true_north edit_wcs remove_georeferencing',
  grid: 'create_axis_curve create_grid_axis remove_grid_axis',
  group: 'add_group assign_group edit_group remove_group unassign_group update_group_products',
  layer: 'add_layer add_layer_with_style assign_layer edit_layer remove_layer unassign_layer',
  library: `
    add_library add_reference assign_reference edit_library edit_reference remove_library remove_reference
    unassign_reference`,
  material: `
    add_constituent add_layer add_list_item add_material add_material_set add_profile assign_material assign_profile
    copy_material edit_assigned_material edit_constituent edit_layer edit_layer_usage edit_material edit_profile
    edit_profile_usage remove_constituent remove_layer remove_list_item remove_material remove_material_set
    remove_profile reorder_set_item set_shape_aspect_constituents unassign_material`,
  nest: 'assign_object change_nest reorder_nesting unassign_object',
  owner: `
    add_actor add_address add_application add_organisation add_person add_person_and_organisation add_role
    assign_actor create_owner_history edit_actor edit_address edit_application edit_organisation edit_person edit_role
    remove_actor remove_address remove_application remove_organisation remove_person remove_person_and_organisation
    remove_role unassign_actor update_owner_history`,
  profile: `
    add_arbitrary_profile add_arbitrary_profile_with_voids add_parameterized_profile copy_profile edit_profile
    remove_profile`,
  project: 'assign_declaration unassign_declaration',
  pset: 'add_pset add_qto assign_pset edit_pset edit_qto remove_pset unassign_pset unshare_pset',
  pset_template: `
    add_prop_template add_pset_template edit_prop_template edit_pset_template remove_prop_template
    remove_pset_template`,
  resource: `
    add_resource add_resource_quantity add_resource_time assign_resource calculate_resource_usage
    calculate_resource_work edit_resource edit_resource_quantity edit_resource_time remove_resource
    remove_resource_quantity unassign_resource`,
  root: 'copy_class create_entity reassign_class remove_product',
  sequence: `
    add_date_time add_task add_task_time add_time_period add_work_calendar add_work_plan add_work_schedule
    add_work_time assign_lag_time assign_process assign_product assign_recurrence_pattern assign_sequence
    assign_work_plan calculate_task_duration cascade_schedule copy_work_schedule create_baseline duplicate_task
    edit_lag_time edit_recurrence_pattern edit_sequence edit_task edit_task_time edit_work_calendar edit_work_plan
    edit_work_schedule edit_work_time remove_task remove_time_period remove_work_calendar remove_work_plan
    remove_work_schedule remove_work_time unassign_lag_time unassign_process unassign_product
    unassign_recurrence_pattern unassign_sequence`,
  spatial: 'assign_container dereference_structure reference_structure unassign_container',
  structural: `
    add_structural_activity add_structural_analysis_model add_structural_boundary_condition add_structural_load
    add_structural_load_case add_structural_load_group add_structural_member_connection assign_product
    assign_structural_analysis_model assign_to_building edit_structural_analysis_model
    edit_structural_boundary_condition edit_structural_connection_cs edit_structural_item_axis edit_structural_load
    edit_structural_load_case remove_structural_analysis_model remove_structural_boundary_condition
    remove_structural_connection_condition remove_structural_load remove_structural_load_case
    remove_structural_load_group unassign_structural_analysis_model`,
  style: `
    add_style add_surface_style assign_item_style assign_material_style assign_representation_styles
    edit_presentation_style edit_surface_style remove_style remove_styled_representation remove_surface_style
    unassign_material_style unassign_representation_styles`,
  system: `
    add_port add_system assign_flow_control assign_port assign_system connect_port disconnect_port edit_system
    remove_system unassign_flow_control unassign_port unassign_system`,
  type: 'assign_type map_type_representations unassign_type',
  unit: `
    add_context_dependent_unit add_conversion_based_unit add_monetary_unit add_si_unit assign_unit edit_derived_unit
    edit_monetary_unit edit_named_unit remove_unit unassign_unit`,
};
